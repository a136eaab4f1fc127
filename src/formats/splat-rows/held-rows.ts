import type { ReadContext } from '../../core/context.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import { plainRowBytes, plainRowsIn } from '../../data/splat/plain-rows.ts';
import { plainLayout, type SplatSource } from '../../data/splat/source.ts';
import { spatialOrder } from '../../data/splat/spatial-index.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { nothingKept } from './records.ts';

/** A file in pieces, and how many splats it holds. */
export interface Encoded {
  pieces: Uint8Array[];
  kept: number;
}

/** All the splats that are kept, for a format that stores neighbours together. */
export interface HeldRows extends Disposable {
  arena: CaptureArena;
  /** The address of the first plain row, and the distance to the next. */
  rows: number;
  rowBytes: number;
  count: number;
  /** As `spatialOrder` gives it. */
  order: Uint32Array;
}

/** `extraBytes` is room in the arena for the writer's own work. */
export async function holdRows(
  source: SplatSource,
  minOpacity: number,
  extraBytes: number,
  context: ReadContext,
): Promise<HeldRows> {
  const { stride } = plainLayout(source.shDegree);
  const bytes = plainRowBytes(source) + 4 * source.count + extraBytes;
  expectMemory('held rows', bytes + extraBytes + 32 * source.count);
  const arena = openCaptureKernels(bytes);
  const rows = await plainRowsIn(arena, source, minOpacity, context);
  if (rows.length === 0) throw nothingKept();
  const order = arena.adopt(spatialOrder({ rows, stride }));
  const dispose = (): void => arena[Symbol.dispose]();
  return { arena, rows: rows.byteOffset, rowBytes: 4 * stride, count: order.length, order, [Symbol.dispose]: dispose };
}
