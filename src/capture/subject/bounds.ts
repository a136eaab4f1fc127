import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { boundsOfSpots, quantileOf, type Spots } from './spots.ts';

/** A sample misses an object's outermost splats, by up to this share of its size. */
const MISSED = 0.25;
/** The share of a room's splats, at each end of each axis, that is taken for haze behind its walls. */
const BEHIND_WALLS = 0.01;

/** The subject's box. `whole` is that of all the splats, which is an object's own on each side where no floater lies. */
export function subjectBounds({ values, runsOn }: Spots, whole: Bounds, isRoom: boolean): Bounds {
  const trimmed = (share: number): Vec3 => [0, 1, 2].map((axis) => quantileOf(values, axis, share)) as Vec3;
  if (isRoom) return { min: trimmed(BEHIND_WALLS), max: trimmed(1 - BEHIND_WALLS) };
  const sampled = boundsOfSpots(values);
  const slack = runsOn ? 0 : MISSED * Math.max(...sampled.max.map((most, axis) => most - sampled.min[axis]));
  const corner = (side: keyof Bounds): Vec3 =>
    whole[side].map((exact, axis) =>
      Math.abs(exact - sampled[side][axis]) <= slack ? exact : sampled[side][axis],
    ) as Vec3;
  return { min: corner('min'), max: corner('max') };
}
