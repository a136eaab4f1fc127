import { cached } from '../../core/cached.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { Framing, SplatLayer } from '../../render/scene.ts';
import {
  AXES,
  distancesFrom,
  quantile,
  quantilesByAxis,
  radiusQuantile,
  type Sample,
  sampleSplats,
} from './samples.ts';
import { standAmong } from './viewpoint.ts';

/** A sky is this many times further off than nearly all the rest, and all within a factor of two. */
const SKY_GAP = 4;
/** In median distances from the middle: the cells in which splats count as touching, and where an object must end. */
const [CELL, OBJECT_REACH] = [0.2, 7];
/** The share of the dense middle that is left out at each end of each axis, as floaters. */
const TRIM = 0.005;
/** Slices of a room's height, and the share of its splats that must stand free in the middle. */
const [LEVELS, LEAST_CONTENTS] = [20, 0.02];

/** Phone apps add a distant shell of splats, which can outnumber those of a small object. */
function withoutSky(samples: Sample[]): Sample[] {
  const finest = radiusQuantile(samples, 0.02);
  const middle = quantilesByAxis(
    samples.filter(({ radius }) => radius <= finest),
    0.5,
  );
  const distances = distancesFrom(middle, samples);
  const shellStart = quantile(distances, 0.95) / 2;
  const inside = samples.filter((_, index) => distances[index] < shellStart);
  const isSky =
    inside.length >= samples.length / 50 &&
    quantile(distancesFrom(middle, inside), 0.9) * SKY_GAP < shellStart &&
    radiusQuantile(inside, 0.5) * SKY_GAP < radiusQuantile(samples, 0.95);
  return isSky ? inside : samples;
}

/** All that hangs together with the splats nearest the middle, or null if that runs on into a landscape. */
function wholeObject(samples: Sample[], middle: number[], distances: number[]): Sample[] | null {
  const median = quantile(distances, 0.5);
  const span = 2 * Math.ceil(OBJECT_REACH / CELL) + 4;
  const cellOf = ({ center }: Sample): number =>
    AXES.reduce((cell, axis) => cell * span + Math.floor((center[axis] - middle[axis]) / (median * CELL)), 0);
  const steps = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => (x * span + y) * span + z)));
  const cells = new Map<number, number[]>();
  const reached = new Set<number>();
  for (const [index, sample] of samples.entries()) {
    if (distances[index] < median * OBJECT_REACH) cached(cells, cellOf(sample), () => []).push(index);
    if (distances[index] < median) reached.add(cellOf(sample));
  }
  for (const cell of reached) for (const step of steps) if (cells.has(cell + step)) reached.add(cell + step);
  const members = [...reached].flatMap((cell) => cells.get(cell) ?? []);
  const ends = members.every((index) => distances[index] < median * (OBJECT_REACH - 1));
  return ends && members.length >= samples.length * 0.9 ? members.map((index) => samples[index]) : null;
}

/**
 * A camera inside a scanned room, which from outside is only the backs of its walls. A room has a level floor
 * and ceiling, is wider than it is tall and, unlike a scanned box, has something in it.
 */
function insideRoom(samples: Sample[]): Framing['orbit'] {
  const [least, most] = [quantilesByAxis(samples, 0.01), quantilesByAxis(samples, 0.99)];
  const [width, height, depth] = AXES.map((axis) => most[axis] - least[axis]);
  const target = AXES.map((axis) => (least[axis] + most[axis]) / 2) as Vec3;
  const narrowest = Math.min(width, depth);
  const shares = new Float64Array(LEVELS);
  let contents = 0;
  for (const [x, y, z] of samples.map(({ center }) => center)) {
    const level = Math.min(LEVELS - 1, Math.max(0, Math.floor(((y - least[1]) / height) * LEVELS)));
    shares[level] += 1 / samples.length;
    const isClear = level > 0 && level < LEVELS - 1 && Math.hypot(x - target[0], z - target[2]) < narrowest / 4;
    if (isClear) contents += 1 / samples.length;
  }
  const isCovered = Math.min(shares[0], shares[LEVELS - 1]) > 2 * Math.max(...shares.subarray(2, -2));
  if (!(isCovered && narrowest > height && contents > LEAST_CONTENTS)) return undefined;
  target[1] -= height / 6;
  return { target, distance: Math.min(narrowest * 0.33, height * 1.5), fieldOfView: 70 };
}

/** Where the splats crowd, which is what the camera went around. */
function denseMiddle(samples: Sample[], distances: number[]): Sample[] {
  const limit = Math.min(quantile(distances, 0.5) * 3, quantile(distances, 0.25) * 5);
  const near = samples.filter((_, index) => distances[index] <= limit);
  const [least, most] = [quantilesByAxis(near, TRIM), quantilesByAxis(near, 1 - TRIM)];
  return near.filter(({ center }) => center.every((value, axis) => value >= least[axis] && value <= most[axis]));
}

/** Six points around each splat. A few huge ones must not push the camera away, yet a lone one is seen whole. */
function outline(subject: Sample[]): Float32Array {
  const largest = radiusQuantile(subject, 0.9);
  const points = new Float32Array(subject.length * 18);
  for (const [index, { center, radius }] of subject.entries()) {
    for (let side = 0; side < 6; side++) {
      const at = index * 18 + side * 3;
      points.set(center, at);
      points[at + (side >> 1)] += Math.min(radius, largest) * (side & 1 ? 1 : -1);
    }
  }
  return points;
}

/** Frames what a capture is of, without its sky, its distant scenery or its floaters. */
export function frameSubject(layers: SplatLayer[]): Framing {
  const samples = withoutSky(sampleSplats(layers));
  const orbit = insideRoom(samples);
  if (orbit) return { points: outline(samples), pitch: 15, orbit };
  const middle = quantilesByAxis(samples, 0.5);
  const distances = distancesFrom(middle, samples);
  const object = wholeObject(samples, middle, distances);
  // Samples miss the outermost splats, hence the little extra room.
  const outside = {
    points: outline(object ?? denseMiddle(samples, distances)),
    zoomOut: 1.04,
    pitch: 20,
    cutaway: !object,
  };
  return standAmong(samples, outside) ?? outside;
}
