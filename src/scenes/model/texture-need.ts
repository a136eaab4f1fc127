import type { SceneTexture } from '../../render/scene.ts';
import type { MaterialRun, MergedGeometry } from './merge.ts';

const MOST_SAMPLES = 512;
/** The part of a surface that gets at least the detail asked for. The rest is mostly stretched or collapsed UVs. */
const SERVED_PART = 0.85;

/** One of a run's triangles. */
export interface Sample {
  /** The area, in square metres, that it stands for. */
  area: number;
  /** How much surface one unit of its texture coordinates spans. */
  metresPerRepeat: number;
  /** The texture coordinates of its middle. */
  u: number;
  v: number;
}

/** An even spread of a run's triangles. `uvTransform` is the renderer's. */
export function sampleRun(
  { positions, uvs, indices }: MergedGeometry,
  run: MaterialRun,
  uvTransform = [1, 0, 0, 1, 0, 0],
): Sample[] {
  const [uFromU, vFromU, uFromV, vFromV, uOffset, vOffset] = uvTransform;
  const tiles = Math.abs(uFromU * vFromV - vFromU * uFromV);
  const triangles = run.indexCount / 3;
  const count = Math.min(triangles, MOST_SAMPLES);
  const samples: Sample[] = [];
  for (let sample = 0; sample < count; sample++) {
    const at = run.firstIndex + Math.floor((sample * triangles) / count) * 3;
    const first = indices[at];
    const edge = (values: Float32Array, width: number, corner: number, axis: number): number =>
      values[indices[at + corner] * width + axis] - values[first * width + axis];
    const span = (values: Float32Array, width: number, axis: number, other: number): number =>
      edge(values, width, 1, axis) * edge(values, width, 2, other) -
      edge(values, width, 1, other) * edge(values, width, 2, axis);
    const doubleArea = Math.sqrt(
      span(positions, 3, 0, 1) ** 2 + span(positions, 3, 1, 2) ** 2 + span(positions, 3, 2, 0) ** 2,
    );
    if (!(doubleArea > 0)) continue;
    const u = uvs[first * 2] + (edge(uvs, 2, 1, 0) + edge(uvs, 2, 2, 0)) / 3;
    const v = uvs[first * 2 + 1] + (edge(uvs, 2, 1, 1) + edge(uvs, 2, 2, 1)) / 3;
    samples.push({
      area: (doubleArea / 2) * (triangles / count),
      metresPerRepeat: Math.sqrt(doubleArea / (Math.abs(span(uvs, 2, 0, 1)) * tiles || Number.MIN_VALUE)),
      u: uFromU * u + uFromV * v + uOffset,
      v: vFromU * u + vFromV * v + vOffset,
    });
  }
  return samples;
}

export const areaOf = (samples: Sample[]): number => samples.reduce((sum, { area }) => sum + area, 0);

/** How many metres of surface one repeat of the texture covers, where it is spread thinnest. */
export function metresPerRepeat(samples: Sample[]): number {
  let unserved = areaOf(samples) * SERVED_PART;
  for (const sample of samples.toSorted((a, b) => a.metresPerRepeat - b.metresPerRepeat)) {
    unserved -= sample.area;
    if (unserved <= 0) return sample.metresPerRepeat;
  }
  return 0;
}

/** The area that is left after a cutout at half alpha. */
export function solidArea(samples: Sample[], { width, height, pixels }: SceneTexture): number {
  const texelAt = (place: number, side: number): number => Math.floor((place - Math.floor(place)) * side) % side;
  return areaOf(samples.filter(({ u, v }) => pixels[(texelAt(v, height) * width + texelAt(u, width)) * 4 + 3] >= 128));
}
