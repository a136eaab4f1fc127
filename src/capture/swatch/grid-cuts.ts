import type { Vec3 } from '../../core/geometry.ts';
import { GRID_STEPS, HALF_SIZE } from '../../data/splat/packed-part.ts';
import { centerOf, type Group, type Range, sideOf } from './group.ts';
import { SWATCH_FLOATS, type Swatches } from './swatches.ts';

/** The most that `assembly/swatch/crowd.ts` takes. */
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

/** Some of a group's members, spread evenly over it. */
function sampleGroup({ members }: Group): Uint32Array {
  const samples = new Uint32Array(Math.min(SAMPLES, members.length));
  const [{ length }, total] = [samples, members.length];
  for (let index = 0; index < length; index++) samples[index] = members[Math.floor((index * total) / length)];
  return samples;
}

/** A sample in the fullest of `cells`³ cells, and how many lie within a cell's width of it. */
function findCrowd({ arena, records }: Swatches, samples: Uint32Array, { bounds }: Group, cells: number): Crowd {
  using _ = arena.scope();
  const width = sideOf(bounds) / cells;
  const listed = [records.byteOffset, arena.adopt(samples).byteOffset, samples.length] as const;
  const middle = arena.kernels.findFullestCell(...listed, ...bounds.min, width, cells);
  const [x, y, z] = records.subarray(SWATCH_FLOATS * middle);
  return { center: [x, y, z], count: arena.kernels.countNear(...listed, middle, width) };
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
export function findGridCut(swatches: Swatches, group: Group): Range | null {
  const step = sideOf(group.bounds) / GRID_STEPS;
  if (step === 0) return null;
  const samples = sampleGroup(group);

  // A subject that spans only a couple of hundred steps, such as an object inside a sky sphere.
  const subject = findCrowd(swatches, samples, group, 512);
  if (subject.count >= Math.max(8, samples.length / 10)) return cubeAround(subject.center, group);

  // Splats that the grid would move by a good part of their own size: gathered, or else everywhere.
  if (step <= FINE_STEP) return null;
  const blurred = samples.filter((index) => {
    const halfSize = HALF_SIZE * Math.exp(swatches.records[SWATCH_FLOATS * index + 4]);
    return halfSize < step && halfSize > INVISIBLE_SIZE;
  });
  if (blurred.length <= samples.length / 100) return null;
  const knot = findCrowd(swatches, blurred, group, 512);
  if (knot.count > samples.length / 100) return cubeAround(knot.center, group);
  const cluster = findCrowd(swatches, blurred, group, 32);
  if (cluster.count >= blurred.length / 3) return cubeAround(cluster.center, group);
  return blurred.length >= samples.length / 4 ? lowerHalf(group) : null;
}
