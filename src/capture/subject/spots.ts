import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { harmonicBasis } from '../../data/splat/harmonic-turns.ts';
import { sampleSplats } from '../../data/splat/sample.ts';
import { columnsOf, scanBytes, scanSplats } from '../../data/splat/scan.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { openSubjectKernels, type SubjectArena } from '../../kernels/subject.ts';

/** Where a spot has its values, as in `assembly/subject/spots.ts`. It starts with its position. */
export const SPOT = { size: 3, cover: 4, opacity: 7, normal: 8, grain: 13, floats: 16 };

/** How many splats a look takes. Every job pays for a glance; a study is for work that reads all of them anyway. */
export const [GLANCE, STUDY] = [2048, 32768];

/** A glance takes its quantiles from one spot of each run or so. */
export const stepFor = (count: number): number => (count <= GLANCE ? Math.ceil(count / 512) : 1);

const GRID_BYTES = 3 * 64 ** 3;
/** Fainter splats show next to nothing. */
const LEAST_OPACITY = 0.03;

/** A sample of what a capture is of, without its sky or its floaters. */
export interface Spots {
  /** A spot for each splat, in the rows' axes. */
  values: Float32Array;
  /** The subject is not cut out, but the dense middle of a capture that runs on into scenery. */
  runsOn: boolean;
  /** Where the fine splats crowd, and their median distance from there. */
  middle: Vec3;
  median: number;
}

/** The record that `describeRows` reads: eight directions, spread evenly over half a sphere. */
function rayTable(): Float32Array {
  const table = new Float32Array(8 * 16);
  for (let ray = 0; ray < 8; ray++) {
    const [y, angle] = [(ray + 0.5) / 8, 2.4 * ray];
    const direction: Vec3 = [Math.cos(angle) * Math.sqrt(1 - y * y), y, Math.sin(angle) * Math.sqrt(1 - y * y)];
    for (const [index, value] of [y].concat(...harmonicBasis(direction)).entries()) table[8 * index + ray] = value;
  }
  return table;
}

let rays: Float32Array | undefined;

function membersOf(arena: SubjectArena, spots: Float32Array): Spots {
  const count = spots.length / SPOT.floats;
  const members = arena.allocate(Float32Array, spots.length);
  const grid = arena.zeros(Uint8Array, GRID_BYTES).byteOffset;
  const finding = arena.zeros(Float32Array, 6);
  const { findMembers } = arena.kernels;
  const found = findMembers(spots.byteOffset, count, stepFor(count), grid, finding.byteOffset, members.byteOffset);
  const [x, y, z, median, runsOn] = finding;
  return { values: members.slice(0, found * SPOT.floats), runsOn: runsOn > 0, middle: [x, y, z], median };
}

async function look(
  source: SplatSource,
  every: number,
  minOpacity: number,
  context: ReadContext,
): Promise<Float32Array> {
  const sample = sampleSplats(source, every);
  const room = Math.min(source.count, 2 * sample.count);
  using arena = openSubjectKernels(scanBytes(sample) + 4 * SPOT.floats * room + 4096);
  const spots = arena.allocate(Float32Array, SPOT.floats * room);
  rays ??= rayTable();
  const [columns, table] = [columnsOf(sample.layout, arena).byteOffset, arena.adopt(rays).byteOffset];
  let count = 0;
  await scanSplats(sample, minOpacity, arena, context, ({ byteOffset, length }) => {
    const taken = Math.min(length, room - count);
    arena.kernels.describeRows(byteOffset, taken, columns, table, every, spots.byteOffset + 4 * SPOT.floats * count);
    count += taken;
  });
  return spots.slice(0, count * SPOT.floats);
}

async function findSpots(source: SplatSource, wanted: number, context: ReadContext): Promise<Spots | null> {
  let every = Math.ceil(source.count / wanted);
  let spots = await look(source, every, LEAST_OPACITY, context);
  // A crop leaves fewer splats than the source claims.
  while (every > 1 && spots.length < (wanted / 4) * SPOT.floats) {
    every = Math.ceil(every * Math.max(1 / 16, spots.length / SPOT.floats / wanted));
    spots = await look(source, every, LEAST_OPACITY, context);
  }
  if (spots.length === 0) spots = await look(source, Math.ceil(source.count / wanted), 0, context);
  if (spots.length === 0) return null;
  using arena = openSubjectKernels(2 * spots.byteLength + GRID_BYTES);
  return membersOf(arena, arena.adopt(spots));
}

const known = new WeakMap<SplatSource['open'], Map<number, Promise<Spots | null>>>();

const looksAt = (source: SplatSource): Map<number, Promise<Spots | null>> =>
  cached(known, (source.unthinned ?? source).open, () => new Map());

/** Looks at about `wanted` of a source's splats, once. Null if it has none. */
export const readSpots = (source: SplatSource, wanted: number, context: ReadContext): Promise<Spots | null> =>
  cached(looksAt(source), wanted, () => findSpots(source.unthinned ?? source, wanted, context));

export const isStudied = (source: SplatSource): boolean => looksAt(source).has(STUDY);

export function boundsOfSpots(spots: Float32Array): Bounds {
  using arena = openSubjectKernels(spots.byteLength);
  const box = arena.allocate(Float32Array, 8);
  arena.kernels.measureSpots(arena.adopt(spots).byteOffset, spots.length / SPOT.floats, box.byteOffset);
  return { min: [box[0], box[1], box[2]], max: [box[4], box[5], box[6]] };
}

/** The value that `share` of the spots do not exceed in this column. */
export function quantileOf(spots: Float32Array, column: number, share: number): number {
  const values = new Float32Array(spots.length / SPOT.floats);
  for (let index = 0; index < values.length; index++) values[index] = spots[index * SPOT.floats + column];
  return values.sort()[Math.round((values.length - 1) * share)];
}
