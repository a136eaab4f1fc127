import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { boundsOfSpots, type Spots } from './spots.ts';

/** A sample misses a subject's outermost splats, by up to this share of its size. */
const MISSED = 0.2;

/** The subject's box. `whole` is that of all the splats, which is exact on each side where no floater lies. */
export function subjectBounds({ values }: Spots, whole: Bounds): Bounds {
  const sampled = boundsOfSpots(values);
  const slack = MISSED * Math.max(...sampled.max.map((most, axis) => most - sampled.min[axis]));
  const corner = (side: keyof Bounds): Vec3 =>
    whole[side].map((exact, axis) =>
      Math.abs(exact - sampled[side][axis]) <= slack ? exact : sampled[side][axis],
    ) as Vec3;
  return { min: corner('min'), max: corner('max') };
}
