import type { Vec3 } from '../../core/geometry.ts';
import { GRID_STEPS, HALF_SIZE } from '../../data/splat/packed-part.ts';
import { centerOf, type Group, type Range, sideOf } from './group.ts';
import { SWATCH_FLOATS, type Swatches } from './swatches.ts';

const SAMPLES = 1024;
/** The box cut out around a crowd is this much smaller than the group's. It then shrinks to fit. */
const CORE_SHARE = 1 / 16;
/** In metres: a grid this fine is good enough for any splat, and a splat this small cannot be seen. */
const FINE_STEP = 0.001;
const INVISIBLE_SIZE = 0.00002;

interface Crowd {
  center: Vec3;
  count: number;
}

/** Where some swatches' records start, spread evenly over a group. */
function sampleGroup({ members }: Group): Uint32Array {
  const length = Math.min(SAMPLES, members.length);
  return new Uint32Array(length).map(
    (_, index) => SWATCH_FLOATS * members[Math.floor((index * members.length) / length)],
  );
}

/** The index of a value that occurs most often. */
function commonestAt(values: Uint32Array): number {
  const sorted = values.toSorted();
  let [commonest, most] = [sorted[0], 1];
  for (let index = 1; index < sorted.length; index++) {
    if (sorted[index] !== sorted[index - most]) continue;
    commonest = sorted[index];
    most++;
  }
  return values.indexOf(commonest);
}

/** A sample in the fullest of `cells`³ cells, and how many lie within a cell's width of it. */
function findCrowd(records: Float32Array, samples: Uint32Array, { bounds }: Group, cells: number): Crowd {
  const width = sideOf(bounds) / cells;
  const cellOf = (start: number, axis: number): number =>
    Math.floor((records[start + axis] - bounds.min[axis]) / width);
  const keys = samples.map((start) => (cellOf(start, 0) * cells + cellOf(start, 1)) * cells + cellOf(start, 2));
  const middle = samples[commonestAt(keys)];
  const gap = (start: number, axis: number): number => Math.abs(records[start + axis] - records[middle + axis]);
  const near = samples.filter((start) => Math.max(gap(start, 0), gap(start, 1), gap(start, 2)) <= width);
  return { center: [records[middle], records[middle + 1], records[middle + 2]], count: near.length };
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
  return { greatest };
}

/** Where to cut a group whose 16-bit grid is too coarse for what it holds; null if it is fine enough. */
export function findGridCut({ records }: Swatches, group: Group): Range | null {
  const step = sideOf(group.bounds) / GRID_STEPS;
  if (step === 0) return null;
  const samples = sampleGroup(group);

  // A subject that spans only a couple of hundred steps, such as an object inside a sky sphere.
  const subject = findCrowd(records, samples, group, 512);
  if (subject.count >= Math.max(8, samples.length / 10)) return cubeAround(subject.center, group);

  // Splats that the grid would move by a good part of their own size: gathered, or else everywhere.
  if (step <= FINE_STEP) return null;
  const blurred = samples.filter((start) => {
    const halfSize = HALF_SIZE * Math.exp(records[start + 4]);
    return halfSize < step && halfSize > INVISIBLE_SIZE;
  });
  if (blurred.length <= samples.length / 100) return null;
  const knot = findCrowd(records, blurred, group, 512);
  if (knot.count > samples.length / 100) return cubeAround(knot.center, group);
  const cluster = findCrowd(records, blurred, group, 32);
  if (cluster.count >= blurred.length / 3) return cubeAround(cluster.center, group);
  return blurred.length >= samples.length / 4 ? lowerHalf(group) : null;
}
