import { setImmediate } from 'node:timers/promises';
import type { ReadContext } from '../../core/context.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { overlapsTransfers } from '../../core/overlap.ts';
import type { Arena } from '../../kernels/arena.ts';
import { openSwatchKernels } from '../../kernels/swatch.ts';
import { type Filling, FreshPages } from './fresh-pages.ts';
import { type SplatCursor, type SplatLayout, type SplatSource, withoutHarmonics } from './source.ts';

/** Large enough that handing a read to another thread is cheap, small enough to stay in cache. */
const CHUNK_BYTES = 2 ** 20;
/** With only one read under way, the reading thread would rest while each chunk is hashed and handed over. */
const MOST_READS_AHEAD = 3;
/** A source in memory never waits, so the pass pauses this often to let a signal be heard. */
const CHUNKS_BETWEEN_PAUSES = 128;

/** An arena whose module exports `selectRows` from `assembly/common/splat-rows.ts`. */
type RowArena = Arena<Pick<typeof import('#dist/kernels/swatch.js'), 'selectRows'>>;

/** What a pass learns of all the splats, faint ones included. */
export interface Survey {
  sound: number;
  /** Splats with values that are not finite. */
  broken: number;
  bounds: Bounds | null;
}

interface Chunk {
  /** Their address in the arena. */
  rows: number;
  count: number;
}

const surveys = new WeakMap<SplatSource, Survey>();

function readsAhead({ count, layout }: SplatSource, { overlaps }: SplatCursor): number {
  if (!overlaps) return 1;
  // Reading ahead on this same thread only pushes a chunk out of the cache, which slows its kernels by a seventh.
  return overlapsTransfers(4 * layout.stride * count) ? MOST_READS_AHEAD : 0;
}

/** The most rows that `scanSplats` hands over at once. */
export function chunkRows({ count, layout }: SplatSource): number {
  return Math.max(1, Math.min(count, Math.floor(CHUNK_BYTES / (4 * layout.stride))));
}

/** The room that `scanSplats` takes in its arena. */
export function scanBytes(source: SplatSource): number {
  return chunkRows(source) * (4 * (MOST_READS_AHEAD + 1) * source.layout.stride + 4) + 1024;
}

/** The kernels' `Columns` record for a layout. */
export function columnsOf(layout: SplatLayout, arena: Arena<unknown>): Uint32Array {
  const { stride, position, scale, rotation, color, opacity, harmonics } = layout;
  const fixed = [stride, ...position, ...scale, ...rotation, ...color, opacity];
  const columns = new Uint32Array([...fixed, 0, ...harmonics]).map((column) => 4 * column);
  columns[fixed.length] = harmonics.length;
  return arena.adopt(columns);
}

/** The least float32 whose sigmoid is at least `opacity`. */
export function leastLogit(opacity: number): number {
  // The sigmoid of a double reaches 1 here.
  const exact = Math.min(Math.log(opacity / (1 - opacity)), 37);
  const rounded = Math.fround(exact);
  return rounded >= exact ? rounded : Math.fround(rounded + Math.abs(rounded) * 2 ** -24 * 1.001);
}

/**
 * Streams a source through an arena, reading ahead. `visit` gets the arena addresses of a
 * chunk's sound rows that are opaque enough; the rows last until it settles. `fillings` are arrays
 * that it fills in order, and whose unfilled ends the pass may use meanwhile.
 */
export async function scanSplats(
  source: SplatSource,
  minOpacity: number,
  arena: RowArena,
  context: ReadContext,
  visit?: (rowAddresses: Uint32Array) => void | Promise<void>,
  fillings: Filling[] = [],
): Promise<Survey> {
  using _ = arena.scope();
  const capacity = chunkRows(source);
  const kept = arena.allocate(Uint32Array, capacity + 4);
  const columns = columnsOf(source.layout, arena).byteOffset;
  const box = arena.allocate(Float32Array, 8).fill(Infinity, 0, 4).fill(-Infinity, 4);
  const brokenCount = arena.zeros(Uint32Array, 1);
  const minLogit = leastLogit(minOpacity);

  const cursor = await source.open(context, minOpacity);
  const ahead = readsAhead(source, cursor);
  // With no hand-over to pay for, half a chunk stays in the cache better still.
  const floats = (ahead > 0 ? capacity : Math.ceil(capacity / 2)) * source.layout.stride;
  const buffers = Array.from({ length: ahead + 1 }, () => arena.allocate(Float32Array, floats));
  const freshPages = new FreshPages(ahead > 1 ? fillings : []);
  let [total, keptTotal] = [0, 0];
  function read(turn: number): Promise<Chunk> {
    const usual = buffers[turn % (ahead + 1)];
    // Every chunk up to this one may be kept whole, and kernels write whole groups of four rows.
    const rows = freshPages.lend(usual.byteLength, keptTotal + (ahead + 1) * capacity + 4) ?? usual;
    const reading = (async () => ({ rows: rows.byteOffset, count: await cursor.read(rows) }))();
    // Its failure is met at its turn; until then it must not count as unhandled.
    reading.catch(() => {});
    return reading;
  }
  const readings = Array.from({ length: ahead }, (_, turn) => read(turn));
  // V8 optimises a function that loops this long, and took 40 ms over it while the setting up was part of it.
  async function visitChunks(): Promise<void> {
    for (let turn = 0; ; turn++) {
      const { rows, count } = await (readings.shift() ?? read(turn));
      if (count === 0) return;
      if (ahead > 0) readings.push(read(turn + ahead));
      const keptCount = arena.kernels.selectRows(rows, count, columns, minLogit, kept.byteOffset, box.byteOffset);
      if (keptCount > 0) await visit?.(kept.subarray(0, keptCount));
      total += count;
      keptTotal += keptCount;
      if ((turn + 1) % CHUNKS_BETWEEN_PAUSES === 0) await setImmediate();
    }
  }
  try {
    await visitChunks();
  } finally {
    // A read still under way would write into the arena's next user.
    await Promise.allSettled(readings);
  }

  const [broken] = brokenCount;
  const corner = (start: number): Vec3 => [box[start], box[start + 1], box[start + 2]];
  const survey = { sound: total - broken, broken, bounds: total > broken ? { min: corner(0), max: corner(4) } : null };
  surveys.set(source, survey);
  return survey;
}

/** The survey from a pass already made over `source`. */
export const knownSurvey = (source: SplatSource): Survey | undefined =>
  surveys.get(source) ?? surveys.get(withoutHarmonics(source));

/** The survey from any pass already made over `source`, or else from a pass of its own. */
export async function surveySplats(source: SplatSource, context: ReadContext): Promise<Survey> {
  const known = knownSurvey(source);
  if (known) return known;
  using arena = openSwatchKernels(scanBytes(source));
  return await scanSplats(source, 0, arena, context);
}
