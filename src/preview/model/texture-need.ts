import { mat2d } from 'gl-matrix';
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

/** An even spread of a run's triangles. */
export function sampleRun({ positions, uvs, indices }: MergedGeometry, run: MaterialRun): Sample[] {
  const tiles = Math.abs(mat2d.determinant(run.material.texture?.uvTransform ?? mat2d.create()));
  const triangles = run.indexCount / 3;
  const count = Math.min(triangles, MOST_SAMPLES);
  const samples: Sample[] = [];
  for (let sample = 0; sample < count; sample++) {
    const at = run.firstIndex + Math.floor((sample * triangles) / count) * 3;
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) squares += doubleArea(positions, 3, indices, at, axis, (axis + 1) % 3) ** 2;
    if (!(squares > 0)) continue;
    const uvArea = Math.abs(doubleArea(uvs, 2, indices, at, 0, 1)) * tiles;
    samples.push({
      area: (Math.sqrt(squares) / 2) * (triangles / count),
      metresPerRepeat: Math.sqrt(Math.sqrt(squares) / (uvArea || Number.MIN_VALUE)),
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
