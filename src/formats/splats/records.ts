import type { OutputFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { chunkRows, scanBytes, scanSplats } from '../../splat/scan.ts';
import type { SplatSource } from '../../splat/source.ts';

export interface RecordFormat {
  bytes: number;
  /** Gives a function that writes a record for each listed row at `target`, and may write 16 bytes more. */
  encoder(arena: CaptureArena): (addresses: Uint32Array, target: number) => void;
}

export const nothingKept = (): AssetError =>
  new AssetError('no-splats', 'No splat is left to write. Check the file, and the minOpacity and crop options.');

/** Appends a record to `file` for each splat that is kept, and tells how many. */
export async function writeRecords(
  source: SplatSource,
  minOpacity: number,
  format: RecordFormat,
  file: OutputFile,
  context: ReadContext,
): Promise<number> {
  const bufferBytes = chunkRows(source) * format.bytes + 16;
  using arena = openCaptureKernels(scanBytes(source) + 2 * bufferBytes + 4096);
  // One is filled while the other is written.
  const buffers = [0, 1].map(() => arena.allocate(Uint8Array, bufferBytes));
  const encode = format.encoder(arena);
  let writing: Promise<void> = Promise.resolve();
  let kept = 0;
  try {
    await scanSplats(source, minOpacity, arena, context, async (addresses) => {
      const [buffer] = buffers.reverse();
      encode(addresses, buffer.byteOffset);
      kept += addresses.length;
      await writing;
      writing = file.write(buffer.subarray(0, addresses.length * format.bytes));
      // Its failure is met at the next await; until then it must not count as unhandled.
      writing.catch(() => {});
    });
  } finally {
    await writing;
  }
  if (kept === 0) throw nothingKept();
  return kept;
}
