import type { OutputFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { chunkRows, scanBytes, scanSplats } from '../../data/splat/scan.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { type CaptureArena, openCaptureKernels } from '../../kernels/capture.ts';
import { OverlappedWriter, writerBytes } from '../overlapped-writer.ts';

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
  const blockBytes = chunkRows(source) * format.bytes;
  using arena = openCaptureKernels(scanBytes(source) + writerBytes(blockBytes) + 4096);
  await using writer = new OverlappedWriter(file, arena, blockBytes);
  const encode = format.encoder(arena);
  let kept = 0;
  await scanSplats(source, minOpacity, arena, context, async (addresses) => {
    encode(addresses, writer.address);
    kept += addresses.length;
    await (writer.advance(addresses.length * format.bytes) ?? writer.flush());
  });
  if (kept === 0) throw nothingKept();
  return kept;
}
