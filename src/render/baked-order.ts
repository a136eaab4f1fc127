import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';

/** Orders that were worked out beforehand, as a shader with no script has to use. */
export interface BakedOrder {
  center: Vec3;
  directions: Vec3[];
  /** For each direction in turn, every splat's index, rising along it. */
  indices: Uint32Array;
}

/** The splats to draw, back to front. `eye` and `forward` are in object space. */
export function bakedOrderFor({ center, directions, indices }: BakedOrder, eye: Vec3, _forward: Vec3): Uint32Array {
  const towardsEye = directions.map((direction) => vec3.dot(direction, vec3.subtract([], eye, center)));
  const strengths = towardsEye.map(Math.abs);
  const best = strengths.indexOf(Math.max(...strengths));
  const count = indices.length / directions.length;
  const order = indices.subarray(best * count, (best + 1) * count);
  return towardsEye[best] > 0 ? order : order.toReversed();
}
