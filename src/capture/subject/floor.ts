import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { ROW_UP } from '../axes.ts';
import { quantileOf, SPOT, type Spots } from './spots.ts';

/** A floor is looked for at tilts up to this tangent, in steps of this one. */
const [MOST_TILT, TILT_STEP] = [1.1, 0.05];
/** The search takes this many spots, and layers of this thickness. Lengths are in median distances from the middle. */
const [SEARCHED, LAYER, LAYERS] = [3000, 0.08, 200];
/** A floor holds at least this share of the weight, over and above what lies just off it and what chance gives. */
const LEAST_SUPPORT = 0.035;
/** A steep plane is as likely a face of the subject, so it needs this much more, times its tilt's squared tangent. */
const TILT_DOUBT = 0.08;
/** Some plane fits any handful of points. */
const LEAST_SPOTS = 50;
/** Floats a point: its offset from the middle, its normal and its weight. */
const POINT = 7;

/** A plane in the rows' axes. */
export interface Floor {
  up: Vec3;
  point: Vec3;
}

/** A floor has few splats but broad ones, so each weighs by its size. */
function pointsOf({ values, middle, median }: Spots, most: number): Float32Array {
  const step = SPOT.floats * Math.ceil(values.length / SPOT.floats / most);
  const largest = quantileOf(values, SPOT.grain, 0.9);
  const points = new Float32Array(POINT * Math.ceil(values.length / step));
  for (let at = 0, to = 0; at < values.length; at += step, to += POINT) {
    for (let axis = 0; axis < 3; axis++) {
      points[to + axis] = (values[at + axis] - middle[axis]) / median;
      points[to + 3 + axis] = values[at + SPOT.normal + axis];
    }
    points[to + 6] = values[at + SPOT.opacity] * Math.exp(Math.min(values[at + SPOT.grain] - largest, 0));
  }
  return points;
}

/** A flat splat counts for less the more it stands across the plane. A round one counts for any plane. */
function weightOn(points: Float32Array, at: number, up: Vec3): number {
  const flatness = points[at + 3] ** 2 + points[at + 4] ** 2 + points[at + 5] ** 2;
  const along = points[at + 3] * up[0] + points[at + 4] * up[1] + points[at + 5] * up[2];
  return points[at + 6] * (1 - flatness + along * along) ** 2;
}

const heightOf = (points: Float32Array, at: number, up: Vec3): number =>
  points[at] * up[0] + points[at + 1] * up[1] + points[at + 2] * up[2];

/** The pair of layers across `up` that stands out most from those round it, and has least beneath it. */
function bestLayer(points: Float32Array, up: Vec3): { height: number; support: number; score: number } {
  const [weights, counts] = [new Float32Array(LAYERS), new Float32Array(LAYERS)];
  let total = 0;
  for (let at = 0; at < points.length; at += POINT) {
    const layer = Math.floor(heightOf(points, at, up) / LAYER + LAYERS / 2);
    weights[layer] += weightOn(points, at, up);
    counts[layer] += POINT / points.length;
    total += points[at + 6];
  }
  let best = { height: 0, support: 0, score: 0 };
  for (let layer = 2, above = 1; layer < LAYERS - 3; above -= counts[layer++ - 2]) {
    const around = Math.max(weights[layer - 2] + weights[layer - 1], weights[layer + 2] + weights[layer + 3]);
    const support = (weights[layer] + weights[layer + 1] - around) / total;
    if (support * above ** 2 > best.score)
      best = { height: (layer + 1 - LAYERS / 2) * LAYER, support, score: support * above ** 2 };
  }
  return best;
}

/** Two unit vectors at right angles to `up`. */
function sidesOf(up: Vec3): [Vec3, Vec3] {
  const first = vec3.normalize([], vec3.cross([], up, [1, 0, 0])) as Vec3;
  return [first, vec3.cross([], up, first) as Vec3];
}

const tilted = (up: Vec3, [first, second]: Vec3[], along: number, across: number): Vec3 =>
  vec3.normalize([], vec3.scaleAndAdd([], vec3.scaleAndAdd([], up, first, along), second, across)) as Vec3;

/** The plane that fits best the points within about `thickness` of the one given. */
function refit(points: Float32Array, { up, point }: Floor, thickness: number): Floor {
  const sides = sidesOf(up);
  const level = vec3.dot(point, up);
  let [total, u, v, h, uu, uv, vv, uh, vh] = Array(9).fill(0);
  for (let at = 0; at < points.length; at += POINT) {
    const height = heightOf(points, at, up);
    const weight = weightOn(points, at, up) * Math.exp(-(((height - level) / thickness) ** 2));
    const along = heightOf(points, at, sides[0]);
    const across = heightOf(points, at, sides[1]);
    total += weight;
    u += weight * along;
    v += weight * across;
    h += weight * height;
    uu += weight * along * along;
    uv += weight * along * across;
    vv += weight * across * across;
    uh += weight * along * height;
    vh += weight * across * height;
  }
  [uu, uv, vv, uh, vh] = [
    uu - (u * u) / total,
    uv - (u * v) / total,
    vv - (v * v) / total,
    uh - (u * h) / total,
    vh - (v * h) / total,
  ];
  const determinant = uu * vv - uv * uv;
  if (!(determinant > 1e-9 * total * total)) return { up, point };
  return {
    up: tilted(up, sides, (vh * uv - uh * vv) / determinant, (uh * uv - vh * uu) / determinant),
    point: up.map((value, axis) => (value * h + sides[0][axis] * u + sides[1][axis] * v) / total) as Vec3,
  };
}

/** The flat surface that the subject rests on, tilted by up to 48 degrees. */
export function findFloor(spots: Spots): Floor | null {
  const [few, all] = [pointsOf(spots, SEARCHED), pointsOf(spots, spots.values.length)];
  const sides = sidesOf(ROW_UP);
  let best = { up: ROW_UP, ...bestLayer(few, ROW_UP) };
  for (let along = -MOST_TILT; along <= MOST_TILT; along += TILT_STEP) {
    for (let across = -MOST_TILT; across <= MOST_TILT; across += TILT_STEP) {
      if (Math.hypot(along, across) > MOST_TILT) continue;
      const up = tilted(ROW_UP, sides, along, across);
      const layer = bestLayer(few, up);
      const doubt = TILT_DOUBT * (along ** 2 + across ** 2);
      if (layer.score - doubt > best.score)
        best = { ...layer, up, score: layer.score - doubt, support: layer.support - doubt };
    }
  }
  if (few.length < POINT * LEAST_SPOTS || best.support < LEAST_SUPPORT + Math.sqrt(POINT / few.length)) return null;
  let floor = { up: best.up, point: vec3.scale([], best.up, best.height) as Vec3 };
  for (let round = 0; round < 16; round++) floor = refit(all, floor, round < 8 ? LAYER : LAYER / 2);
  return { up: floor.up, point: vec3.scaleAndAdd([], spots.middle, floor.point, spots.median) as Vec3 };
}
