import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { inSlices } from '../../kernels/swatch.ts';
import type { Swatches } from './swatches.ts';

/** As in `assembly/swatch/record.ts`. */
const LEAST_LOG_SIZE = -20;
const GREATEST_LOG_SIZE = 28;

export const SIZE_STEPS_PER_LOG = 32;
/** The log of the ratio between the sizes of bytes 255 and 0. */
export const SIZE_BYTE_SPAN = 255 / SIZE_STEPS_PER_LOG;

/** Some of a capture's swatches, measured. */
export interface Group {
  /** Their indices, in the arena. */
  members: Uint32Array;
  bounds: Bounds;
  /** The log of the largest standard deviation. */
  topLogSize: number;
  /** How many have a visible side too small for a size byte that also holds the largest. */
  undersized: number;
}

/** Limits on x, y, z and the largest log size, and on the harmonics' peak. None by default. */
export interface Range {
  least?: number[];
  greatest?: number[];
  peakLimit?: number;
}

export function measureGroup({ arena, records }: Swatches, members: Uint32Array): Group {
  using _ = arena.scope();
  const range = arena.allocate(Float32Array, 8).fill(Infinity, 0, 4).fill(-Infinity, 4);
  const bins = arena.zeros(Uint32Array, (GREATEST_LOG_SIZE - LEAST_LOG_SIZE) * SIZE_STEPS_PER_LOG + 1);
  inSlices(members.length, (first, length) =>
    arena.kernels.measureGroup(
      records.byteOffset,
      members.byteOffset + 4 * first,
      length,
      range.byteOffset,
      bins.byteOffset,
    ),
  );
  const topLogSize = range[7];
  const binsBelow = Math.max(0, Math.ceil((topLogSize - SIZE_BYTE_SPAN - LEAST_LOG_SIZE) * SIZE_STEPS_PER_LOG));
  return {
    members,
    bounds: { min: [range[0], range[1], range[2]], max: [range[4], range[5], range[6]] },
    topLogSize,
    undersized: bins.subarray(0, binsBelow).reduce((sum, count) => sum + count, 0),
  };
}

/** Saves a pass when two outputs ask. */
const wholeBounds = new WeakMap<Swatches, Bounds>();

/** Every swatch, in the file's order. The list stays allocated. */
export function wholeGroup(swatches: Swatches): Group {
  const members = swatches.arena.allocate(Uint32Array, swatches.count);
  swatches.arena.kernels.listAll(members.length, members.byteOffset);
  const group = measureGroup(swatches, members);
  wholeBounds.set(swatches, group.bounds);
  return group;
}

/** The box of every swatch's centre. */
export function keptBounds(swatches: Swatches): Bounds {
  using _ = swatches.arena.scope();
  return wholeBounds.get(swatches) ?? wholeGroup(swatches).bounds;
}

/** Reorders a group's members into those within `range` and the rest. Null if either would be none. */
export function splitGroup(swatches: Swatches, { members }: Group, range: Range): [Group, Group] | null {
  const { arena, records, harmonics } = swatches;
  const { least = Array(4).fill(-Infinity), greatest = Array(4).fill(Infinity), peakLimit } = range;
  using _ = arena.scope();
  const limits = arena.adopt(Float32Array.of(...least, ...greatest));
  const scratch = arena.allocate(Uint32Array, members.length);
  const inside = arena.kernels.partitionGroup(
    records.byteOffset,
    members.byteOffset,
    members.length,
    limits.byteOffset,
    peakLimit && harmonics ? harmonics.peaks.byteOffset : 0,
    peakLimit ?? 0,
    scratch.byteOffset,
  );
  if (inside === 0 || inside === members.length) return null;
  return [measureGroup(swatches, members.subarray(0, inside)), measureGroup(swatches, members.subarray(inside))];
}

/** The middle of a box, as the float32 that kernels and Unity will use. */
export const centerOf = ({ min, max }: Bounds): Vec3 =>
  min.map((low, axis) => Math.fround((low + max[axis]) / 2)) as Vec3;

/** The side of the smallest cube about `centerOf` that holds a box. */
export function sideOf(bounds: Bounds): number {
  const { min, max } = bounds;
  return 2 * Math.max(...centerOf(bounds).flatMap((middle, axis) => [max[axis] - middle, middle - min[axis]]));
}
