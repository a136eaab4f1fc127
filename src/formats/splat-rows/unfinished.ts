import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';

/** A disk's block. No exporter pads splats with this many zeros. */
const BLOCK_BYTES = 4096;
/** A download in several streams leaves holes, and not only at the end. */
const PROBES = 32;

export const unfinished = (): AssetError =>
  new AssetError(
    'unfinished-copy',
    'Part of it is nothing but zeros, as an unfinished copy or download leaves a file. Copy it again.',
  );

/** Refuses records, from `start` to `end` of a file, that have a block of zeros at their end or at one of a few places. */
export function refuseUnfinished(file: InputFile, start: number, end: number, recordBytes: number): void {
  // A small file has no whole block to spare.
  const probe = Buffer.alloc(Math.max(recordBytes, Math.min(BLOCK_BYTES, Math.floor((end - start) / 4))));
  const zeros = Buffer.alloc(probe.length);
  const step = Math.max(BLOCK_BYTES, Math.ceil((end - start) / PROBES));
  for (let position = end - probe.length; position >= start; position -= step) {
    file.readSync(probe, position);
    if (probe.equals(zeros)) throw unfinished();
  }
}
