import type { InputFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { rewriteSplats } from '../../data/splat/rewrite.ts';
import { Runs } from '../../data/splat/runs.ts';
import { sampleSplats } from '../../data/splat/sample.ts';
import { coefficientCount, plainLayout, type SplatCursor, type SplatSource } from '../../data/splat/source.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { type Column, compileColumns, FIRST_HARMONIC } from './columns.ts';

/** Rows are made this many at a time, so that each kernel finds them still in cache. */
export const BLOCK_ROWS = 1024;
/** The bytes a splat that all of a block's windows may have together. */
export const MAX_RECORD_BYTES = 512;

/** The most that a compressed capture may unpack to. */
export const MAX_UNPACKED_BYTES = 1.5e9;

export const cutShort = (what: string): AssetError =>
  new AssetError('truncated', `The file is cut short: ${what}. Copy or export it again.`);

/** Makes the rows of `count` splats, from number `first` on. */
export type Step = (first: number, count: number) => void;

/** A record for each splat, in memory or in a file. */
export type Records = Uint8Array | { file: InputFile; start: number };

export function readBytes(file: InputFile, start: number, length: number): Buffer {
  if (start + length > file.size) throw cutShort(`it ends after ${file.size} of at least ${start + length} bytes`);
  const bytes = Buffer.allocUnsafe(length);
  file.readSync(bytes, start);
  return bytes;
}

/** The plain rows that a reader fills, and its means to do so. */
export class Block {
  readonly arena: CaptureArena;
  readonly values: Float32Array;
  /** The address of the first row, and the distance to the next. */
  readonly rows: number;
  readonly rowBytes: number;

  /** `extraBytes` is room for the reader's own tables. */
  constructor(shDegree: number, extraBytes = 0) {
    this.rowBytes = 4 * plainLayout(shDegree).stride;
    this.arena = openCaptureKernels(BLOCK_ROWS * (this.rowBytes + MAX_RECORD_BYTES) + extraBytes + 2 ** 15);
    this.values = this.arena.zeros(Float32Array, ((BLOCK_ROWS + 4) * this.rowBytes) / 4);
    this.rows = this.values.byteOffset;
  }

  /** A function that brings some of `records` into the arena, and gives their address. */
  window(records: Records, recordBytes: number): (first: number, count: number) => number {
    const window = this.arena.allocate(Uint8Array, BLOCK_ROWS * recordBytes);
    return (first, count) => {
      const [start, length] = [first * recordBytes, count * recordBytes];
      if (records instanceof Uint8Array) window.set(records.subarray(start, start + length));
      else records.file.readSync(window.subarray(0, length), records.start + start);
      return window.byteOffset;
    };
  }

  columns(records: Records, recordBytes: number, columns: Column[]): Step {
    const load = this.window(records, recordBytes);
    const read = compileColumns(this.arena, columns, { recordBytes, rowBytes: this.rowBytes });
    return (first, count) => read(load(first, count), count, this.rows);
  }

  /** A pass over `total` splats, which runs the steps in order for each block of them. */
  cursor(total: number, steps: Step[]): SplatCursor {
    const stride = this.rowBytes / 4;
    const runs = new Runs(total);
    const read = (target: Float32Array): number => {
      const makeRows = (first: number, count: number, done: number): void => {
        for (const step of steps) step(first, count);
        target.set(this.values.subarray(0, count * stride), done * stride);
      };
      const taken = runs.take(Math.floor(target.length / stride), makeRows, BLOCK_ROWS);
      if (runs.isDone) this.arena[Symbol.dispose]();
      return taken;
    };
    return { read, sample: runs.sample };
  }
}

/** A source of plain rows. */
export const plainSource = (
  format: string,
  count: number,
  shDegree: number,
  open: SplatSource['open'],
): SplatSource => ({
  format,
  count,
  shDegree,
  layout: plainLayout(shDegree),
  open,
});

/** `make` at the file's degree, and at degree 0 for `lighter`. For harmonics that cannot be broken, such as bytes. */
export function withLighter(shDegree: number, make: (shDegree: number) => SplatSource): SplatSource {
  return { ...make(shDegree), lighter: shDegree > 0 ? make(0) : undefined };
}

/** Plain rows with zeros for the bands that they lack. */
function raiseDegree(source: SplatSource, shDegree: number): SplatSource {
  if (source.shDegree === shDegree) return source;
  const layout = plainLayout(shDegree);
  const [had, wanted] = [coefficientCount(source.shDegree), coefficientCount(shDegree)];
  const copies = Array.from({ length: source.layout.stride }, (_, from): Column => {
    const channel = from < FIRST_HARMONIC ? 0 : Math.floor((from - FIRST_HARMONIC) / had);
    return { type: 'float', offset: 4 * from, to: from + channel * (wanted - had) };
  });
  return rewriteSplats(source, layout, ({ arena, rows, capacity }) => {
    const raised = arena.zeros(Float32Array, capacity * layout.stride);
    const copy = compileColumns(arena, copies, { recordBytes: 4 * source.layout.stride, rowBytes: 4 * layout.stride });
    return (count) => {
      copy(rows.byteOffset, count, raised.byteOffset);
      return raised.subarray(0, count * layout.stride);
    };
  });
}

/** One source of plain rows after another, at the highest of their degrees. */
export function joinSources(format: string, sources: SplatSource[]): SplatSource {
  const shDegree = sources.reduce((highest, source) => Math.max(highest, source.shDegree), 0);
  const parts = sources.map((source) => raiseDegree(source, shDegree));
  function open(context: ReadContext, minOpacity: number): SplatCursor {
    let index = 0;
    let cursor: SplatCursor | undefined;
    let every = 1;
    return {
      sample(wanted: number): void {
        every = wanted;
      },
      async read(rows: Float32Array): Promise<number> {
        for (; index < parts.length; index++, cursor = undefined) {
          cursor ??= await sampleSplats(parts[index], every).open(context, minOpacity);
          const count = await cursor.read(rows);
          if (count > 0) return count;
        }
        return 0;
      },
    };
  }
  const total = parts.reduce((sum, { count }) => sum + count, 0);
  return { ...plainSource(format, total, shDegree, open), antialiased: parts.every((part) => part.antialiased) };
}
