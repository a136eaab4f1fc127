import type { SceneTexture } from '../../render/scene.ts';
import type { MaterialRun, MergedGeometry } from './merge.ts';

const MOST_SAMPLES = 256;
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

/** Twice the area that the triangle at `at` has in the plane of two axes, for values of `width` a vertex. */
function doubleArea(
  values: Float32Array,
  width: number,
  indices: Uint32Array,
  at: number,
  axis: number,
  other: number,
): number {
  const first = indices[at] * width;
  const second = indices[at + 1] * width;
  const third = indices[at + 2] * width;
  return (
    (values[second + axis] - values[first + axis]) * (values[third + other] - values[first + other]) -
    (values[second + other] - values[first + other]) * (values[third + axis] - values[first + axis])
  );
}

const middleOf = (uvs: Float32Array, indices: Uint32Array, at: number, axis: number): number =>
  (uvs[indices[at] * 2 + axis] + uvs[indices[at + 1] * 2 + axis] + uvs[indices[at + 2] * 2 + axis]) / 3;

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
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) squares += doubleArea(positions, 3, indices, at, axis, (axis + 1) % 3) ** 2;
    if (!(squares > 0)) continue;
    const uvArea = Math.abs(doubleArea(uvs, 2, indices, at, 0, 1)) * tiles;
    const u = middleOf(uvs, indices, at, 0);
    const v = middleOf(uvs, indices, at, 1);
    samples.push({
      area: (Math.sqrt(squares) / 2) * (triangles / count),
      metresPerRepeat: Math.sqrt(Math.sqrt(squares) / (uvArea || Number.MIN_VALUE)),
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
