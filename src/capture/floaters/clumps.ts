import { plainLayout } from '../../data/splat/source.ts';
import { spatialOrder } from '../../data/splat/spatial-index.ts';
import type { SplatTable } from '../../data/splat/table.ts';

/** Where a clump has its values. It starts with its first splat's position, and its size is its largest splat's. */
export const CLUMP = { size: 3, opacity: 4, count: 5, floats: 6 };

/** Splats closer than this many usual spacings touch, however small they are. */
const GAP_SPACINGS = 4;
const {
  scale: [SCALE],
  opacity: OPACITY,
} = plainLayout(0);

/** Splats that lie together, taken as one, so that a dense knot does not hide its surroundings from a search. */
export interface Clumps {
  rows: Float32Array;
  stride: number;
  count: number;
  /** Each splat's clump. */
  labels: Uint32Array;
  /** What lies no further apart than this touches. */
  gap: number;
}

export const distanceOf = (rows: Float32Array, first: number, second: number): number =>
  Math.sqrt(
    (rows[first] - rows[second]) ** 2 +
      (rows[first + 1] - rows[second + 1]) ** 2 +
      (rows[first + 2] - rows[second + 2]) ** 2,
  );

export function clumpsOf(table: SplatTable, leastGap: number): Clumps {
  const { rows, stride, count } = table;
  const order = spatialOrder(table);
  const every = Math.ceil(count / 4096);
  const steps = Float32Array.from({ length: Math.floor((count - 1) / every) }, (_, index) =>
    distanceOf(rows, stride * order[index * every], stride * order[index * every + 1]),
  );
  const gap = Math.max(leastGap, GAP_SPACINGS * (steps.sort()[steps.length >> 1] ?? 0));

  const clumps = new Float32Array(CLUMP.floats * count);
  const labels = new Uint32Array(count);
  let [at, leader] = [-CLUMP.floats, -1];
  for (const number of order) {
    const row = number * stride;
    if (leader < 0 || distanceOf(rows, row, leader) > gap / 2) {
      at += CLUMP.floats;
      leader = row;
      clumps.set(rows.subarray(row, row + 3), at);
    }
    const size = Math.exp(Math.max(rows[row + SCALE], rows[row + SCALE + 1], rows[row + SCALE + 2]));
    clumps[at + CLUMP.size] = Math.max(clumps[at + CLUMP.size], size);
    clumps[at + CLUMP.opacity] += (1 - clumps[at + CLUMP.opacity]) / (1 + Math.exp(-rows[row + OPACITY]));
    clumps[at + CLUMP.count]++;
    labels[number] = at / CLUMP.floats;
  }
  return {
    rows: clumps.subarray(0, at + CLUMP.floats),
    stride: CLUMP.floats,
    count: at / CLUMP.floats + 1,
    labels,
    gap,
  };
}
