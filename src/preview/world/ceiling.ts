import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { axesOf, moved } from '../../render/camera.ts';
import { diagonalOf, medianOf } from '../../unity/project/survey.ts';
import { clearParts, type SightLine, type Solids } from './sight-lines.ts';

const GRID = 7;
const DIRECTIONS = 12;
/** A world is indoors when this part of it has a roof. Less will do when this part of the view around is walls. */
const ROOFED = { open: 0.7, walled: 0.4 };
const WALLED = 0.6;
/** A room has a roof over this part of the way to its walls, where a wood has gaps. */
const ROOFED_WITHIN = 0.75;
/** Walls that are nearer than both of these are those of a bush or a box. */
const NEAREST_WALLS = { metres: 1.5, partOfWorld: 0.02 };

const isBlocked = (part: number): boolean => part < 1;

/** The usual height of the ceiling above `place`, or null unless it is in a room and most of the world is too. */
export function ceilingAbove(place: Vec3, { min, max }: Bounds, solids: Solids): number | null {
  const top = max[1] + 0.01;
  const upFrom = ([x, , z]: vec3): SightLine => ({ from: [x, place[1], z], to: [x, top, z] });
  if (top <= place[1] || !isBlocked(clearParts(solids, [upFrom(place)])[0])) return null;

  const reach = diagonalOf({ min, max });
  const around = Array.from({ length: DIRECTIONS }, (_, step) => ({
    from: place,
    to: moved(place, axesOf({ yaw: (360 * step) / DIRECTIONS + 7, pitch: 0 }).back, reach),
  }));
  const toWalls = clearParts(solids, around);
  if (medianOf(toWalls) < Math.min(NEAREST_WALLS.metres / reach, NEAREST_WALLS.partOfWorld)) return null;
  const within = around.flatMap(({ to }, line) =>
    isBlocked(toWalls[line]) ? [upFrom(vec3.lerp([], place, to, toWalls[line] / 2))] : [],
  );

  const along = (axis: number, step: number): number => min[axis] + ((max[axis] - min[axis]) * (step + 0.5)) / GRID;
  const ups = Array.from({ length: GRID ** 2 }, (_, cell) =>
    upFrom([along(0, cell % GRID), 0, along(2, Math.floor(cell / GRID))]),
  );
  const downs = ups.map(({ from }): SightLine => ({ from, to: [from[0], min[1] - 0.01, from[2]] }));
  const parts = clearParts(solids, [...ups, ...downs, ...within]);
  if (parts.slice(2 * ups.length).filter(isBlocked).length < within.length * ROOFED_WITHIN) return null;

  const roofs = parts.slice(0, ups.length).filter(isBlocked);
  const built = ups.filter((_, cell) => isBlocked(parts[cell]) || isBlocked(parts[cell + ups.length]));
  const needed = within.length >= DIRECTIONS * WALLED ? ROOFED.walled : ROOFED.open;
  return roofs.length > 0 && roofs.length >= built.length * needed
    ? place[1] + medianOf(roofs) * (top - place[1])
    : null;
}
