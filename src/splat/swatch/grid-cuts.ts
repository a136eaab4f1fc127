import type { Vec3 } from '../../core/stats.ts';
import { centerOf, GRID_STEPS, type Group, HALF_SIZE, type Range, sideOf } from './group.ts';
import { SWATCH_FLOATS, type Swatches } from './swatches.ts';

const SAMPLES = 1024;
/** The box cut out around a crowd is this much smaller than the group's. It then shrinks to fit. */
const CORE_SHARE = 1 / 16;
/** In metres: a grid this fine is good enough for any splat, and a splat this small cannot be seen. */
const FINE_STEP = 0.001;
const INVISIBLE_SIZE = 0.00002;

interface Sample {
  position: Vec3;
  halfSize: number;
}

function sampleGroup({ records }: Swatches, { members }: Group): Sample[] {
  const length = Math.min(SAMPLES, members.length);
  return Array.from({ length }, (_, index) => {
    const start = SWATCH_FLOATS * members[Math.floor((index * members.length) / length)];
    return {
      position: [records[start], records[start + 1], records[start + 2]],
      halfSize: HALF_SIZE * Math.exp(records[start + 4]),
    };
  });
}

/** A sample in the fullest of `cells`³ cells, and how many lie within a cell's width of it. */
function findCrowd(samples: Sample[], { bounds }: Group, cells: number): { center: Vec3; count: number } {
  const width = sideOf(bounds) / cells;
  const cellOf = (position: Vec3, axis: number): number => Math.floor((position[axis] - bounds.min[axis]) / width);
  const counts = new Map<number, number>();
  let center = samples[0].position;
  let most = 0;
  for (const { position } of samples) {
    const key = (cellOf(position, 0) * cells + cellOf(position, 1)) * cells + cellOf(position, 2);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if (count > most) [center, most] = [position, count];
  }
  const isNear = ({ position }: Sample): boolean =>
    position.every((value, axis) => Math.abs(value - center[axis]) <= width);
  return { center, count: samples.filter(isNear).length };
}

function cubeAround(center: Vec3, { bounds }: Group): Range {
  const reach = (sideOf(bounds) * CORE_SHARE) / 2;
  return {
    least: [...center.map((middle) => middle - reach), -Infinity],
    greatest: [...center.map((middle) => middle + reach), Infinity],
  };
}

/** The lower half of a group's box, along its longest side. */
function lowerHalf({ bounds }: Group): Range {
  const sides = bounds.max.map((high, axis) => high - bounds.min[axis]);
  const longest = sides.indexOf(Math.max(...sides));
  const greatest = Array<number>(4).fill(Infinity).with(longest, centerOf(bounds)[longest]);
  return { least: Array(4).fill(-Infinity), greatest };
}

/** Where to cut a group whose 16-bit grid is too coarse for what it holds; null if it is fine enough. */
export function findGridCut(swatches: Swatches, group: Group): Range | null {
  const step = sideOf(group.bounds) / GRID_STEPS;
  if (step === 0) return null;
  const samples = sampleGroup(swatches, group);

  // A subject that spans only a couple of hundred steps, such as an object inside a sky sphere.
  const subject = findCrowd(samples, group, 512);
  if (subject.count >= Math.max(8, samples.length / 10)) return cubeAround(subject.center, group);

  // Splats that the grid would move by a good part of their own size: gathered, or else everywhere.
  const blurred = samples.filter(({ halfSize }) => halfSize < step && halfSize > INVISIBLE_SIZE);
  if (step <= FINE_STEP || blurred.length <= samples.length / 100) return null;
  const knot = findCrowd(blurred, group, 512);
  if (knot.count > samples.length / 100) return cubeAround(knot.center, group);
  const cluster = findCrowd(blurred, group, 32);
  if (cluster.count >= blurred.length / 3) return cubeAround(cluster.center, group);
  return blurred.length >= samples.length / 4 ? lowerHalf(group) : null;
}
