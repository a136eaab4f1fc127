import { mat3, quat } from 'gl-matrix';
import { harmonicTurns } from './harmonic-turns.ts';
import { HALF_TURN_ABOUT_X, type Placement, sameTurn } from './placement.ts';
import type { Turn } from './source.ts';

/** The columns of the matrix that multiplies a quaternion (w, x, y, z) by the turn's. */
function quaternionProduct(turn: Turn): number[][] {
  // SPZ's change of axes only flips two signs. That is the same ellipsoid, and this way it is undone exactly.
  if (sameTurn(turn, HALF_TURN_ABOUT_X)) return [1, 1, -1, -1].map((sign, axis) => [0, 0, 0, 0].with(axis, sign));
  // A splat is its own mirror image through its centre, so a mirroring turn acts as its negative does.
  const handedness = Math.sign(mat3.determinant(turn.flat()));
  const [x, y, z, w] = quat.fromMat3(
    [0, 0, 0, 1],
    turn.flat().map((value) => value * handedness),
  );
  return [
    [w, x, y, z],
    [-x, w, z, -y],
    [-y, -z, w, x],
    [-z, y, -x, w],
  ];
}

/** The record that `placeRows` reads. */
export function placementRecord({ turn, scale, translation }: Placement): Float32Array {
  const columns = [
    ...turn.map((axis) => axis.map((value) => value * scale)),
    translation,
    Array(3).fill(Math.log(scale)),
    ...quaternionProduct(turn),
    ...harmonicTurns(turn).flat(),
  ];
  return Float32Array.from(columns.flatMap((column) => [...column, ...Array(-column.length & 3).fill(0)]));
}
