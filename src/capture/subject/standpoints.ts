import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { sum } from '../../core/numbers.ts';
import { Haze } from './haze.ts';
import { boundsOfSpots, quantileOf, type Spots } from './spots.ts';

/** Rays go all round, from 35 degrees down to 35 up. */
const [COLUMNS, ROWS] = [24, 5];
/** How many columns a picture takes in. */
const PICTURE_COLUMNS = 6;
const [TRIES, KEPT] = [600, 96];
/** A capture is a room if this share of its detail cannot be seen from outside. */
const LEAST_HIDDEN = 0.05;
/** A room surrounds whoever stands in it. */
const LEAST_ENCLOSED = 0.7;
/** And one sees this far in it on average, against its height, which one does not in a bush or a pot. */
const LEAST_REACH = 0.3;

/** A free place for an eye, in the rows' axes. */
export interface Standpoint {
  eye: Vec3;
  /** The direction in which there is most to see. */
  forward: Vec3;
  /** How far the nearest thing is. */
  clearance: number;
  /** How far ahead lies a point that the eye can circle freely: a thing that stands alone, or else nearly the eye itself. */
  pivot: number;
}

const rayAt = (column: number, slope: number): Vec3 => {
  const angle = (2 * Math.PI * column) / COLUMNS;
  return vec3.normalize([], [Math.cos(angle), slope, Math.sin(angle)]) as Vec3;
};

const RAYS = Array.from({ length: COLUMNS * ROWS }, (_, ray) =>
  rayAt(Math.floor(ray / ROWS) + (ray % ROWS) / ROWS, 0.35 * ((ray % ROWS) - (ROWS - 1) / 2)),
);

const AXIS_RAYS = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 0, 0].with(axis, sign) as Vec3));

const DOWN_RAYS = Array.from({ length: COLUMNS / 2 }, (_, ray) => rayAt(2 * ray, 1.5 + (ray % 3)));

/** Points of the unit cube, spread evenly however many are taken. */
const spreadPoint = (index: number): number[] =>
  [0.8191725, 0.6710436, 0.5497005].map((step) => (0.5 + step * index) % 1);

interface Judged extends Standpoint {
  score: number;
}

/** A thing stands alone if it is about as far off from all round as it is from here. */
function pivotOf(haze: Haze, eye: Vec3, forward: Vec3): number | undefined {
  const { reach } = haze.trace(eye, forward, haze.shares);
  const slope = forward[1] / Math.hypot(forward[0], forward[2]);
  const rays = Array.from({ length: COLUMNS }, (_, column) => rayAt(column, slope));
  return [1.7 * reach, 1.45 * reach, 1.2 * reach].find((distance) => {
    const reaches = rays.map((ray) => {
      const from = eye.map((value, axis) => value + distance * (forward[axis] - ray[axis])) as Vec3;
      return haze.trace(from, ray, haze.shares).reach;
    });
    // A few rays slip between the spots of a sample.
    return Math.min(...reaches) > reach / 2 && reaches.filter((seen) => seen < distance).length > 0.7 * COLUMNS;
  });
}

/** Null for a place that is no room's inside. */
function judge(haze: Haze, hidden: Float32Array, eye: Vec3, height: number): Judged | null {
  const near = AXIS_RAYS.map((ray) => haze.trace(eye, ray, hidden));
  if (near.some(({ reach }) => reach === 0) || sum(near.map(({ escapes }) => escapes)) > 3) return null;
  const traces = RAYS.map((ray) => haze.trace(eye, ray, hidden));
  const isEnclosed = sum(traces.map(({ escapes }) => 1 - escapes)) > LEAST_ENCLOSED * RAYS.length;
  const isRoomy = sum(traces.map(({ reach }) => reach)) > LEAST_REACH * height * RAYS.length;
  const clearance = Math.min(...[...near, ...traces].map(({ reach }) => reach));
  if (!isEnclosed || !isRoomy || clearance === 0) return null;

  // Roots favour some detail in every direction over much in one.
  const roots = traces.map(({ met }) => Math.sqrt(met) + 1e-6);
  const pictures = Array.from({ length: COLUMNS }, (_, first) =>
    Array.from({ length: PICTURE_COLUMNS * ROWS }, (_, ray) => (first * ROWS + ray) % RAYS.length),
  );
  const riches = pictures.map((rays) => sum(rays.map((ray) => roots[ray])));
  const forward: Vec3 = [0, 0, 0];
  for (const ray of pictures[riches.indexOf(Math.max(...riches))])
    vec3.scaleAndAdd(forward, forward, RAYS[ray], roots[ray]);
  vec3.normalize(forward, forward);
  // Where no camera walked, as between two rooms' walls, the floor has no detail.
  const underfoot = (DOWN_RAYS.filter((ray) => haze.trace(eye, ray, haze.shares).met > 0).length + 4) ** 1.5;
  const pivot = pivotOf(haze, eye, forward);
  // A thing that stands alone is likely what the capture is of, and most captures begin by looking along z at that.
  const interest = (pivot ? 2 : 1) * (4 + forward[2]);
  const score = sum(roots) * underfoot * clearance ** 2 * interest;
  return { eye, forward, clearance, pivot: pivot ?? clearance / 4, score };
}

/** Where to stand in a capture that can be seen only from within, best first. None for any other. */
export function findStandpoints({ values }: Spots): Standpoint[] {
  const [least, most] = [0.03, 0.97].map((share) => [0, 1, 2].map((axis) => quantileOf(values, axis, share)));
  // Stragglers must not make the grid coarse.
  const whole = boundsOfSpots(values);
  const min = least.map((value, axis) => Math.max(whole.min[axis], value - (most[axis] - value) / 4)) as Vec3;
  const max = most.map((value, axis) => Math.min(whole.max[axis], value + (value - least[axis]) / 4)) as Vec3;
  const haze = new Haze(values, { min, max });
  const hidden = haze.hiddenShares();
  if (sum(hidden) < LEAST_HIDDEN) return [];
  const found: Judged[] = [];
  for (let index = 0; index < TRIES && found.length < KEPT; index++) {
    const eye = spreadPoint(index).map((share, axis) => least[axis] + (most[axis] - least[axis]) * share) as Vec3;
    const judged = judge(haze, hidden, eye, most[1] - least[1]);
    if (judged) found.push(judged);
  }
  return found.sort((first, second) => second.score - first.score);
}
