import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { axesOf, eyeOf, fitCamera, moved } from '../../render/camera.ts';
import type { Framing } from '../../render/scene.ts';
import { distancesFrom, quantile, quantilesByAxis, radiusQuantile, type Sample } from './samples.ts';
import { flatten, type Sight, sightOf } from './sight.ts';

/** Cells around the horizon, from outside and from among the splats. */
const [OUTSIDE_COLUMNS, COLUMNS] = [128, 48];
const ROWS = COLUMNS / 4;
const FIELD_OF_VIEW = 70;
/** How many columns of cells a picture takes in. */
const PICTURE_COLUMNS = COLUMNS / 4;
const [FIRST_TRIES, LATER_TRIES] = [64, 32];
/** Where this share of the splats shows from outside, that view is good enough. */
const WELL_SEEN = 0.12;
/** From outside, a place looks at least this much coarser than it is. A hollow object does not. */
const COARSER = 2;
/** From among them, at least this many splats must show for each that shows from outside. */
const LEAST_SHOWN = 0.75;

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The mean of four views. */
function seenFromOutside(samples: Float32Array, outside: Framing): { share: number; grain: number } {
  const sights = [0, 90, 180, 270].map((yaw) => {
    const orbit = fitCamera(outside, { width: 4, height: 3, yaw });
    const near = Math.max(orbit.near ?? 0, orbit.distance / 4);
    return sightOf(samples, { eye: eyeOf(orbit), near, far: orbit.distance * 2, columns: OUTSIDE_COLUMNS });
  });
  return {
    share: sum(sights.map(({ shares }) => sum(shares))) / sights.length,
    grain: sum(sights.map(({ grain }) => grain)) / sights.length,
  };
}

/** Points of the cube from -1 to 1, spread evenly however many are taken. */
const spreadPoint = (index: number): Vec3 =>
  [0.8191725, 0.6710436, 0.5497005].map((step) => 2 * ((0.5 + step * index) % 1) - 1) as Vec3;

interface Standpoint extends Sight {
  eye: Vec3;
  /** Roots favour some detail in every direction over much in one. */
  score: number;
}

function bestStandpoint(samples: Sample[], flat: Float32Array): Standpoint {
  const [least, most] = [quantilesByAxis(samples, 0.1), quantilesByAxis(samples, 0.9)];
  const middle = vec3.lerp([], least, most, 0.5);
  const reach = vec3.subtract([], most, middle);
  const far = 4 * vec3.length(reach);
  let best: Standpoint = { eye: middle as Vec3, shares: new Float32Array(), grain: Infinity, score: 0 };
  for (let index = 0; index < FIRST_TRIES + LATER_TRIES; index++) {
    const [around, spread] = index < FIRST_TRIES ? [middle, 1] : [best.eye, 0.2];
    const eye = vec3.scaleAndAdd([], around, vec3.multiply([], reach, spreadPoint(index)), spread) as Vec3;
    const sight = sightOf(flat, { eye, near: far / 1000, far, columns: COLUMNS });
    const score = sum(sight.shares.map(Math.sqrt));
    if (score > best.score) best = { ...sight, eye, score };
  }
  return best;
}

/** The yaw of a camera that looks where there is most to see. */
function richestYaw(shares: Float32Array): number {
  const roots = [...shares, ...shares].map(Math.sqrt);
  const scores = Array.from({ length: COLUMNS }, (_, first) =>
    sum(roots.slice(first * ROWS, (first + PICTURE_COLUMNS) * ROWS)),
  );
  return ((scores.indexOf(Math.max(...scores)) + PICTURE_COLUMNS / 2) * 360) / COLUMNS + 180;
}

/**
 * A camera among the splats, if they look much finer from there. A capture of a place is fine only where
 * its photos were taken, and from outside it is all coarse blots.
 */
export function standAmong(samples: Sample[], outside: Framing): Framing | null {
  const flat = flatten(samples);
  const fromOutside = seenFromOutside(flat, outside);
  if (fromOutside.share > WELL_SEEN || !(fromOutside.grain > COARSER * radiusQuantile(samples, 0.5))) return null;
  const { eye, shares, grain } = bestStandpoint(samples, flat);
  if (!(fromOutside.grain > COARSER * grain && sum(shares) > LEAST_SHOWN * fromOutside.share)) return null;
  const angles = { yaw: richestYaw(shares), pitch: 5 };
  // Every other view has to stay in the same clear space.
  const distance = quantile(distancesFrom(eye, samples), 0.001) / 4;
  const target = moved(eye, axesOf(angles).back, -distance);
  return { points: outside.points, ...angles, orbit: { target, distance, fieldOfView: FIELD_OF_VIEW } };
}
