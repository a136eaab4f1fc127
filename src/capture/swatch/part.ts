import type { Bounds } from '../../core/geometry.ts';
import { HALF_SIZE, OBJECT_WIDTH, type PartFrame } from '../../data/splat/packed-part.ts';
import { centerOf, type Group, SIZE_BYTE_SPAN, SIZE_STEPS_PER_LOG, sideOf } from './group.ts';
import { fitImpact } from './harmonics-fit.ts';
import type { Swatches } from './swatches.ts';

/** The half-size that the shader decodes from a byte of 0, before `_CustomScale`. */
export const LEAST_HALF_SIZE = Math.exp(-0.5 / SIZE_STEPS_PER_LOG - 7);

/** A group of swatches, with the frame that its bytes are relative to. */
export interface Part extends Group {
  frame: PartFrame;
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
