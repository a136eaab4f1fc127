import type { Bounds } from '../../core/stats.ts';
import { inSlices } from '../../kernels/swatch.ts';
import type { PartFrame } from '../packed-part.ts';
import { centerOf, GRID_STEPS, type Group, HALF_SIZE, SIZE_BYTE_SPAN, SIZE_STEPS_PER_LOG, sideOf } from './group.ts';
import type { Swatches } from './swatches.ts';

/** The width of a part in the shader's object space. */
export const OBJECT_WIDTH = GRID_STEPS / 1000;
/** The half-size that the shader decodes from a byte of 0, before `_CustomScale`. */
export const LEAST_HALF_SIZE = Math.exp(-0.5 / SIZE_STEPS_PER_LOG - 7);

/** A coefficient of 16 saturates any colour, so wilder ones are not worth a coarser scale for all. */
const GREATEST_ROOT = 4;
const LEAST_ROOT = 2 ** -10;
const PEAK_BIN_SHIFT = 20;
/** The sum of a splat's 45 magnitudes, as a multiple of the greatest, in real captures. */
const SUM_OVER_PEAK = 12;

/** A group of swatches, with the frame that its bytes are relative to. */
export interface Part extends Group {
  frame: PartFrame;
}

/** The `_SHImpact` with the least squared error: a larger one clips less, but rounds more coarsely. */
function fitImpact({ arena, harmonics }: Swatches, { members }: Group): number {
  if (!harmonics) return 1;
  using _ = arena.scope();
  const bins = arena.zeros(Uint32Array, 2 ** (31 - PEAK_BIN_SHIFT));
  inSlices(members.length, (first, length) =>
    arena.kernels.countPeaks(harmonics.peaks.byteOffset, members.byteOffset + 4 * first, length, bins.byteOffset),
  );
  const binTops = new Float32Array(bins.map((_, bin) => (bin + 1) << PEAK_BIN_SHIFT).buffer);
  const peaks: { root: number; count: number }[] = [];
  bins.forEach((count, bin) => {
    if (count > 0) peaks.push({ root: Math.min(Math.max(binTops[bin], LEAST_ROOT), GREATEST_ROOT), count });
  });

  function errorAt(limit: number): number {
    const stepSquared = (limit / 127.5) ** 2;
    const errorOf = (root: number): number =>
      (SUM_OVER_PEAK * Math.min(root, limit) ** 2 * stepSquared) / 3 + Math.max(0, root ** 2 - limit ** 2) ** 2;
    return peaks.reduce((sum, { root, count }) => sum + count * errorOf(root), 0);
  }
  const errors = peaks.map(({ root }) => errorAt(root));
  return 2 * peaks[errors.indexOf(Math.min(...errors))].root;
}

/** A box needs some width even where its splats share one point. */
function extentOf(bounds: Bounds, { topLogSize }: Group): number {
  return Math.max(sideOf(bounds), Math.exp(topLogSize) / 1024);
}

/** Fits the grid to the group's box, and makes its largest size the byte 255. */
export function fitPart(swatches: Swatches, group: Group, withHarmonics: boolean): Part {
  const extent = extentOf(group.bounds, group);
  const leastHalfSize = HALF_SIZE * Math.exp(group.topLogSize - SIZE_BYTE_SPAN);
  const frame = {
    count: group.members.length,
    center: centerOf(group.bounds),
    extent,
    customScale: Math.fround(((leastHalfSize / LEAST_HALF_SIZE) * OBJECT_WIDTH) / extent),
    shImpact: withHarmonics ? fitImpact(swatches, group) : 1,
  };
  return { ...group, frame };
}

/** resplat2's conventions: a box around dropped splats too, sizes in source units, and an impact of 1. */
export function upstreamPart({ survey }: Swatches, group: Group): Part {
  const bounds = survey.bounds ?? group.bounds;
  const extent = extentOf(bounds, group);
  const frame = {
    count: group.members.length,
    center: centerOf(bounds),
    extent,
    customScale: OBJECT_WIDTH / extent,
    shImpact: 1,
  };
  return { ...group, frame };
}
