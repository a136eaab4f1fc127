import type { Vec3 } from '../../core/geometry.ts';
import type { Trail } from './trail.ts';

/** The part of a drawing's spread below which it counts as having none along an axis. */
const FLAT = 1e-6;
const FLOOR_SLOPE = Math.tan(Math.PI / 3);

/** Sums of products of the points' offsets from their mean. */
function spreadOf(points: Float32Array): Record<'xx' | 'yy' | 'zz' | 'xz', number> {
  const mean = [0, 0, 0];
  for (let at = 0; at < points.length; at++) mean[at % 3] += points[at] / (points.length / 3);
  const spread = { xx: 0, yy: 0, zz: 0, xz: 0 };
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at] - mean[0];
    const z = points[at + 2] - mean[2];
    spread.xx += x * x;
    spread.yy += (points[at + 1] - mean[1]) ** 2;
    spread.zz += z * z;
    spread.xz += x * z;
  }
  return spread;
}

/** How many more strokes start further along this level direction than the one before them, than less far. */
function progressAlong({ points, lines }: Trail, x: number, z: number): number {
  const starts = lines.map(({ first }) => points[first * 3] * x + points[first * 3 + 2] * z);
  return starts.slice(1).reduce((sum, start, previous) => sum + Math.sign(start - starts[previous]), 0);
}

/**
 * The direction, on Unity's axes, in which to look at a drawing: its artist's where that is known, and otherwise
 * square to its broadest side. People mostly write from left to right, which tells its front from its back.
 */
export function gazeAt(trail: Trail): Vec3 {
  if (trail.gaze) return trail.gaze;
  const { xx, yy, zz, xz } = spreadOf(trail.points);
  // No hand is this steady: a program drew it, with x to the right.
  const flat = FLAT * (xx + yy + zz);
  if (zz <= flat) return [0, 0, 1];
  const angle = Math.atan2(2 * xz, xx - zz) / 2;
  const [rightX, rightZ] = [Math.cos(angle), Math.sin(angle)];
  const depth = xx * rightZ ** 2 + zz * rightX ** 2 - 2 * xz * rightX * rightZ;
  const liesOnFloor = yy < depth / 4;
  if (liesOnFloor && yy <= flat) return [0, -FLOOR_SLOPE, 1];
  const side = progressAlong(trail, rightX, rightZ) < 0 ? -1 : 1;
  return [-rightZ * side, liesOnFloor ? -FLOOR_SLOPE : 0, rightX * side];
}
