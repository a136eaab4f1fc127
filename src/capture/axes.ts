import type { Bounds, Vec3 } from '../core/geometry.ts';
import { turnVector } from '../data/splat/harmonic-turns.ts';
import { chainTurns, HALF_TURN_ABOUT_X, NO_TURN, reverseTurn, turnAbout } from '../data/splat/placement.ts';
import type { SplatSource, Turn } from '../data/splat/source.ts';

/** Up, in the rows' axes. */
export const ROW_UP: Vec3 = [0, -1, 0];

/** For each of a file's axes, its direction, and the turn to the rows' axes that makes it up. */
const AXES = {
  x: { direction: [1, 0, 0], turn: turnAbout(2, -90) },
  y: { direction: [0, 1, 0], turn: HALF_TURN_ABOUT_X },
  z: { direction: [0, 0, 1], turn: turnAbout(0, 90) },
  '-x': { direction: [-1, 0, 0], turn: turnAbout(2, 90) },
  '-y': { direction: [0, -1, 0], turn: NO_TURN },
  '-z': { direction: [0, 0, -1], turn: turnAbout(0, -90) },
} satisfies Record<string, { direction: Vec3; turn: Turn }>;

export type Axis = keyof typeof AXES;

/** The file's axis that points up (1) or down (-1) as it is read. */
export const verticalOf = ({ fileTurn = NO_TURN }: SplatSource, sign: number): Axis =>
  (Object.keys(AXES) as Axis[]).find((axis) => turnVector(fileTurn, AXES[axis].direction)[1] === -sign) as Axis;

/** Undoes the reader's change of axes and makes the one that `up` calls for, unless the two agree on what is up. */
export const turnForUp = (source: SplatSource, up: Axis): Turn =>
  up === verticalOf(source, 1) ? NO_TURN : chainTurns(reverseTurn(source.fileTurn ?? NO_TURN), AXES[up].turn);

/** A box in the rows' axes as the options would give it, or the other way round. */
export function uprightBounds({ min, max }: Bounds): Bounds {
  return { min: [min[0], -max[1], -max[2]], max: [max[0], -min[1], -min[2]] };
}
