import type { ReadContext } from '../../core/context.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { chunkRows, columnsOf } from './scan.ts';
import type { SplatCursor, SplatLayout, SplatSource } from './source.ts';

/** A piece of a source's rows, in the arena. */
export interface Piece {
  arena: CaptureArena;
  rows: Float32Array;
  /** The most rows that it holds. */
  capacity: number;
  /** The address of the kernels' record of its layout. */
  columns: number;
}

/** Works on the piece's first `count` rows, and gives the rows that come of them: no more than that. */
export type Rewrite = (count: number) => Float32Array;

/** Room for a row of any layout that a rewrite makes, and for a few words more. */
const SPARE_BYTES_A_ROW = 256;
const SPARE_BYTES = 4096;

/** A source that gives what a kernel makes of the rows of another. `begin` runs at the start of each pass. */
export function rewriteSplats(
  source: SplatSource,
  layout: SplatLayout,
  begin: (piece: Piece, context: ReadContext, minOpacity: number) => Rewrite | Promise<Rewrite>,
): SplatSource {
  async function open(context: ReadContext, minOpacity: number): Promise<SplatCursor> {
    const { stride } = source.layout;
    const capacity = Math.ceil(chunkRows(source) / 2);
    const arena = openCaptureKernels(capacity * (4 * stride + SPARE_BYTES_A_ROW) + SPARE_BYTES);
    const rows = arena.allocate(Float32Array, capacity * stride);
    const columns = columnsOf(source.layout, arena).byteOffset;
    const rewrite = await begin({ arena, rows, capacity, columns }, context, minOpacity);
    const cursor = await source.open(context, minOpacity);
    return {
      async read(target: Float32Array): Promise<number> {
        const room = rows.subarray(0, Math.floor(target.length / layout.stride) * stride);
        for (let count = await cursor.read(room); count > 0; count = await cursor.read(room)) {
          const result = rewrite(count);
          target.set(result);
          if (result.length > 0) return result.length / layout.stride;
        }
        arena[Symbol.dispose]();
        return 0;
      },
      sample: cursor.sample,
    };
  }
  return { ...source, layout, open, lighter: undefined, unthinned: undefined };
}
