import type { ReadContext } from '../../core/context.ts';
import { Runs, sampleSize } from './runs.ts';
import { chunkRows } from './scan.ts';
import type { SplatCursor, SplatSource } from './source.ts';

/** For a pass that cannot skip: it reads all, and keeps the same rows as one that can. */
function sampleByReading(source: SplatSource, cursor: SplatCursor, every: number): SplatCursor {
  const { stride } = source.layout;
  const chunk = new Float32Array(chunkRows(source) * stride);
  const runs = new Runs(source.count);
  runs.sample(every);
  let [start, end] = [0, 0];
  return {
    async read(rows: Float32Array): Promise<number> {
      const wanted: number[] = [];
      runs.take(Math.floor(rows.length / stride), (first) => wanted.push(first), 1);
      for (const [index, row] of wanted.entries()) {
        while (row >= end) {
          [start, end] = [end, end + (await cursor.read(chunk))];
          if (start === end) return index;
        }
        rows.set(chunk.subarray((row - start) * stride, (row - start + 1) * stride), index * stride);
      }
      return wanted.length;
    },
  };
}

/** About one in `every` of a source's splats, from all over it. A source in several pieces may give a few more. */
export function sampleSplats(source: SplatSource, every: number): SplatSource {
  async function open(context: ReadContext, minOpacity: number): Promise<SplatCursor> {
    const cursor = await source.open(context, minOpacity);
    cursor.sample?.(every);
    return cursor.sample ? cursor : sampleByReading(source, cursor, every);
  }
  return every > 1 ? { ...source, count: sampleSize(source.count, every), open, lighter: undefined } : source;
}
