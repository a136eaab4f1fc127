import { glMatrix } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { axesOf, type CameraOptions, eyeOf, fitCamera, moved } from '../../render/camera.ts';
import type { Orbit } from '../../render/scene.ts';
import { centreOf } from '../../unity/project/survey.ts';
import { type Copies, someCopies } from './copies.ts';
import { cutAway } from './cutaway.ts';
import { cornersOf, type Shot } from './frame-world.ts';
import { clearParts, passesThrough, type SightLine, type Solids } from './sight-lines.ts';

/** How much more than the avatar to show where there is room. */
const ZOOM_OUT = 2.2;
/** Parts of that distance to try, and turns away from the usual view, best first. */
const DISTANCES = [1, 0.8, 0.62, 0.48, 0.36, 0.27];
const TURNS = [0, 30, 60, -30, 90, -60, 120, -100, 160, -150];
const TURNTABLE_TURNS = Array.from({ length: 12 }, (_, step) => step * 30);
/** The least room around the avatar, in a lens made wider for it. */
const LEAST_ZOOM_OUT = 1.3;
const WIDEST_LENS = 100;
/** Metres that the eye keeps from a wall. */
const WALL_GAP = 0.2;
/** The first of them runs from the head. */
const LINES_PER_VIEW = 5;
/** More than any view that shows the head can cost. */
const WALLED_OFF_COST = 5;
const STEP_HEIGHT = 0.3;

interface Candidate {
  orbit: Orbit;
  /** What the view gives up, against the usual one. */
  cost: number;
  lines: SightLine[];
}

/** From the head, the shoulders, the middle and the shins to just behind the eye. */
function linesTo(orbit: Orbit, { min, max }: Bounds): SightLine[] {
  const { right, back } = axesOf(orbit);
  const to = moved(eyeOf(orbit), back, WALL_GAP);
  const [x, , z] = orbit.target;
  const at = (part: number): Vec3 => [x, min[1] + (max[1] - min[1]) * part, z];
  const starts = [at(0.92), moved(at(0.75), right, 0.2), moved(at(0.75), right, -0.2), at(0.5), at(0.2)];
  return starts.map((from) => ({ from, to }));
}

/** Copies cannot be cut open, so those that stand between the figure and the eye go. */
function unblocked(copies: Copies[], orbit: Orbit, figure: Bounds): Copies[] {
  const lines = linesTo(orbit, figure);
  return copies.map((group) => someCopies(group, (box) => !lines.some((line) => passesThrough(box, line, 1))));
}

/** A view of a figure with the world around it, from where no wall hides it or, failing that, through the wall. */
export function frameAvatar(
  world: Solids,
  figure: Bounds,
  frontYaw: number,
  options: CameraOptions & { frames?: number },
): Shot {
  const points = cornersOf([figure]);
  const tight = { ...fitCamera({ points, frontYaw }, options), target: centreOf(figure) };
  const circles = options.frames !== undefined;
  const mayTurn = !circles && options.yaw === undefined && options.view === undefined;
  const candidates = (mayTurn ? TURNS : [0]).flatMap((turn, rank) =>
    DISTANCES.map((part): Candidate => {
      const orbit = { ...tight, yaw: tight.yaw + turn, distance: tight.distance * ZOOM_OUT * part };
      const views = (circles ? TURNTABLE_TURNS : [0]).map((step) => ({ ...orbit, yaw: orbit.yaw + step }));
      return { orbit, cost: 1 - part + rank * 0.09, lines: views.flatMap((view) => linesTo(view, figure)) };
    }),
  );
  const parts = clearParts(
    world,
    candidates.flatMap(({ lines }) => lines),
  );
  const [{ orbit, isWalledOff }] = candidates
    .map(({ orbit, cost, lines }, index) => {
      const blocked = parts.slice(index * lines.length, (index + 1) * lines.length).map((part) => part < 1);
      const hidden = blocked.filter(Boolean).length / lines.length;
      const isWalledOff = blocked.some((isBlocked, line) => isBlocked && line % LINES_PER_VIEW === 0);
      // Where a wall has to be cut anyway, there is nothing to gain by going near.
      return { orbit, isWalledOff, score: cost + (isWalledOff ? WALLED_OFF_COST : hidden * 3) };
    })
    .sort((first, second) => first.score - second.score);
  const widening = Math.max(1, (tight.distance * LEAST_ZOOM_OUT) / orbit.distance);
  const halfAngle = Math.atan(Math.tan(glMatrix.toRadian(orbit.fieldOfView / 2)) * widening);
  orbit.fieldOfView = Math.min(glMatrix.toDegree(halfAngle * 2), WIDEST_LENS);
  const framing = { points, frontYaw, orbit };
  if (!isWalledOff) return { mesh: world.mesh, copies: world.copies, framing };
  const ground: Bounds = {
    min: [-Infinity, -Infinity, -Infinity],
    max: [Infinity, figure.min[1] + STEP_HEIGHT, Infinity],
  };
  const [x, , z] = orbit.target;
  return {
    mesh: cutAway(world.mesh, ground, [x, figure.max[1], z]),
    copies: unblocked(world.copies, orbit, figure),
    framing,
  };
}
