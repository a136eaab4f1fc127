import type { Vec3 } from '../../core/geometry.ts';
import { turnVector } from './harmonic-turns.ts';
import type { Turn } from './source.ts';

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
