import { mat3, type ReadonlyVec3, vec3 } from 'gl-matrix';
import type { SplatTable } from '../../data/splat/table.ts';

const [PATCHES, PATCH_SPLATS] = [96, 256];

/** The covariance of a run of splats' centres, scaled to a trace of 1. */
function spreadOf({ rows, stride }: SplatTable, first: number, end: number): number[] {
  const points = Array.from({ length: end - first }, (_, at) =>
    rows.subarray((first + at) * stride, (first + at) * stride + 3),
  );
  const mean = points.reduce<vec3>((sum, point) => vec3.scaleAndAdd(sum, sum, point, 1 / points.length), [0, 0, 0]);
  const spread: number[] = Array(9).fill(0);
  for (const point of points) {
    for (let at = 0; at < 9; at++)
      spread[at] += (point[at % 3] - mean[at % 3]) * (point[Math.floor(at / 3)] - mean[Math.floor(at / 3)]);
  }
  return mat3.multiplyScalar(spread, spread, 1 / (spread[0] + spread[4] + spread[8] || 1)) as number[];
}

/**
 * How fast the order of a table's splats changes as the eye moves, for each unit direction. Seen face on, a flat
 * patch has next to no depth, and the least turn reorders it. The table is in spatial order.
 */
export function touchinessOf(table: SplatTable): (direction: ReadonlyVec3) => number {
  const count = Math.min(PATCHES, Math.ceil(table.count / PATCH_SPLATS));
  const spreads = Array.from({ length: count }, (_, patch) => {
    const first = Math.floor((patch * table.count) / count);
    return spreadOf(table, first, Math.min(table.count, first + PATCH_SPLATS));
  });
  return ([x, y, z]) => {
    let sum = 0;
    for (const spread of spreads) {
      const depth =
        x * x * spread[0] +
        y * y * spread[4] +
        z * z * spread[8] +
        2 * (x * y * spread[1] + x * z * spread[2] + y * z * spread[5]);
      sum += 1 / Math.sqrt(depth + 0.003);
    }
    return sum / count;
  };
}
