import { mat3, quat } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { harmonicTurns, turnVector } from './harmonic-turns.ts';
import { rewriteSplats } from './rewrite.ts';
import { plainLayout, type SplatSource, type Turn } from './source.ts';

/** A position becomes `translation` + `scale` x `turn` x itself. */
export interface Placement {
  turn: Turn;
  scale: number;
  translation: Vec3;
}

/** A turn that only changes the signs of axes. */
export const signTurn = (x: number, y: number, z: number): Turn => [
  [x, 0, 0],
  [0, y, 0],
  [0, 0, z],
];

export const NO_TURN = signTurn(1, 1, 1);

/** Between a row's axes (right, down, forward) and those of SPZ and the options (right, up, back), either way. */
export const HALF_TURN_ABOUT_X = signTurn(1, -1, -1);

export const sameTurn = (first: Turn, second: Turn, tolerance = 0): boolean =>
  first.flat().every((value, index) => Math.abs(value - second.flat()[index]) <= tolerance);

/** Each in turn, the first first. */
export const chainTurns = (...turns: Turn[]): Turn =>
  turns.reduce((sofar, next) => sofar.map((axis) => turnVector(next, axis)) as Turn);

export const reverseTurn = (turn: Turn): Turn => [0, 1, 2].map((axis) => turn.map((row) => row[axis])) as Turn;

export const NO_MOVE: Placement = { turn: NO_TURN, scale: 1, translation: [0, 0, 0] };

/** Each in turn, the first first. */
export const chainPlacements = (...placements: Placement[]): Placement =>
  placements.reduce((sofar, { turn, scale, translation }) => ({
    turn: chainTurns(sofar.turn, turn),
    scale: sofar.scale * scale,
    translation: turnVector(turn, sofar.translation).map((step, axis) => step * scale + translation[axis]) as Vec3,
  }));

/** Anticlockwise, seen from the axis's positive end. */
export function turnAbout(axis: number, degrees: number): Turn {
  const radians = ((degrees % 360) * Math.PI) / 180;
  const exact = (value: number): number => (degrees % 90 === 0 ? Math.round(value) : value);
  const [cosine, sine] = [exact(Math.cos(radians)), exact(Math.sin(radians))];
  const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
  const turn = signTurn(1, 1, 1);
  [turn[next][next], turn[next][last], turn[last][next], turn[last][last]] = [cosine, sine, -sine, cosine];
  return turn;
}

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
function placementRecord({ turn, scale, translation }: Placement): Float32Array {
  const columns = [
    ...turn.map((axis) => axis.map((value) => value * scale)),
    translation,
    Array(3).fill(Math.log(scale)),
    ...quaternionProduct(turn),
    ...harmonicTurns(turn).flat(),
  ];
  return Float32Array.from(columns.flatMap((column) => [...column, ...Array(-column.length & 3).fill(0)]));
}

/** The source's splats moved, turned and scaled, harmonics included, in the plain layout. */
export function placeSplats(source: SplatSource, placement: Placement): SplatSource {
  const layout = plainLayout(source.shDegree);
  return rewriteSplats(source, layout, ({ arena, rows, capacity, columns }) => {
    const record = arena.adopt(placementRecord(placement)).byteOffset;
    const placed = arena.allocate(Float32Array, capacity * layout.stride + 4);
    return (count) => {
      arena.kernels.placeRows(rows.byteOffset, count, columns, record, placed.byteOffset);
      return placed.subarray(0, count * layout.stride);
    };
  });
}
