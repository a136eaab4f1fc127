import { cached } from '../../core/cached.ts';
import { inSlices } from '../../kernels/swatch.ts';
import type { Group, Range } from './group.ts';
import type { Swatches } from './swatches.ts';

// A byte holds a coefficient's square root, so all here is judged by each splat's peak: its greatest root.

const BIN_SHIFT = 20;
const LEAST_ROOT = 2 ** -10;
/** The sums of a splat's 45 magnitudes and of their squares, over the greatest's, in real captures. */
const SUM_OVER_PEAK = 12;
const SQUARES_OVER_PEAK = 5;
/** Relative RMS errors: what calls for a part of its own, and what the rest are then left with. */
const TOO_COARSE = 0.03;
const FINE_ENOUGH = 0.022;
/** Peaks above this share of the splats, or above this root, are no measure of what the capture shows. */
const USUAL_SHARE = 0.999;
const SATURATING_ROOT = 4;

/** Splats whose peak is a little under `root`. */
interface Bin {
  root: number;
  count: number;
}

/** A group's bins, and the root that its bytes had best reach up to. */
interface Peaks {
  bins: Bin[];
  limit: number;
}

const known = new WeakMap<Group, Peaks>();

/** Splitting and fitting both ask, and each count is a pass over the group. */
const peaksOf = (swatches: Swatches, group: Group): Peaks =>
  cached(known, group, () => {
    const bins = binPeaks(swatches, group);
    const errors = bins.map(({ root }) => squaredError(bins, root));
    return { bins, limit: bins[errors.indexOf(Math.min(...errors))]?.root ?? 0.5 };
  });

/** In rising order, and only those with splats in them. */
function binPeaks({ arena, harmonics }: Swatches, { members }: Group): Bin[] {
  if (!harmonics) return [];
  using _ = arena.scope();
  const counts = arena.zeros(Uint32Array, 2 ** (31 - BIN_SHIFT));
  inSlices(members.length, (first, length) =>
    arena.kernels.countPeaks(harmonics.peaks.byteOffset, members.byteOffset + 4 * first, length, counts.byteOffset),
  );
  const bins: Bin[] = [];
  counts.forEach((count, bin) => {
    if (count === 0) return;
    const [top] = new Float32Array(Uint32Array.of((bin + 1) << BIN_SHIFT).buffer);
    bins.push({ root: Math.max(top, LEAST_ROOT), count });
  });
  return bins;
}

/** The summed squared error when bytes reach up to `limit`. A larger one clips less, but rounds more coarsely. */
function squaredError(bins: Bin[], limit: number): number {
  const rounding = (SUM_OVER_PEAK * (limit / 127.5) ** 2) / 3;
  let sum = 0;
  for (let index = 0; index < bins.length; index++) {
    const { root, count } = bins[index];
    const clipped = root > limit ? root * root - limit * limit : 0;
    sum += count * (rounding * (root > limit ? limit * limit : root * root) + clipped * clipped);
  }
  return sum;
}

/** The `_SHImpact` with the least error. */
export const fitImpact = (swatches: Swatches, group: Group): number => 2 * peaksOf(swatches, group).limit;

/** Where to cut off a few splats whose peaks would coarsen the harmonics of all the rest; null if none do. */
export function findPeakCut(swatches: Swatches, group: Group): Range | null {
  const { bins, limit } = peaksOf(swatches, group);
  if (bins.length < 2) return null;
  let left = USUAL_SHARE * group.members.length;
  let usualRoot = 0;
  for (const { root, count } of bins) {
    if (left > 0) usualRoot = Math.min(root, SATURATING_ROOT);
    left -= count;
  }
  const signal = bins.reduce(
    (sum, { root, count }) => sum + count * SQUARES_OVER_PEAK * Math.min(root, usualRoot) ** 4,
    0,
  );
  if (squaredError(bins, limit) <= TOO_COARSE ** 2 * signal) return null;
  const isFine = ({ root }: Bin, index: number): boolean =>
    squaredError(bins.slice(0, index + 1), root) <= FINE_ENOUGH ** 2 * signal;
  const lastFine = bins.findLast(isFine);
  return lastFine ? { peakLimit: lastFine.root } : null;
}
