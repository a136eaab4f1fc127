import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';

/** Bytes that can be read at any position: a file, a buffer, or a member of an archive. */
export type ByteSource = Pick<InputFile, 'size' | 'readSync'>;

/** What an archive's index says. No member is unpacked until it is read. */
export interface Archive {
  /** By path, with forward slashes. No path leads out of the archive. */
  members: Map<string, () => ByteSource>;
  /** A package's assets, folders included: their paths by GUID. */
  guids?: Map<string, string>;
}

export function bytesAt(source: ByteSource, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, source.size - position)));
  if (bytes.length > 0) source.readSync(bytes, position);
  return bytes;
}

/** A source of `size` bytes, whose `fill` is never asked for more than there is. */
export function boundedSource(size: number, fill: ByteSource['readSync']): ByteSource {
  return {
    size,
    readSync(into, position) {
      if (into.length === 0) return;
      if (position + into.length > size)
        throw new AssetError('truncated', 'It ends too early. Copy or export it again.');
      fill(into, position);
    },
  };
}

export const sourceOf = (bytes: Uint8Array): ByteSource =>
  boundedSource(bytes.length, (into, position) => into.set(bytes.subarray(position, position + into.length)));

/** Past Windows' and macOS's own limits for a path. */
const MOST_PATH_LENGTH = 1024;

/** A member's name as a path that stays inside its archive. */
export function memberPath(name: string): string {
  if (name.length > MOST_PATH_LENGTH) {
    throw new AssetError('too-large', `It holds a path of over ${MOST_PATH_LENGTH} characters. Pack it again.`);
  }
  const steps: string[] = [];
  for (const step of name.normalize('NFC').split(/[\\/]/)) {
    if (step === '..') steps.pop();
    else if (step !== '' && step !== '.') steps.push(step);
  }
  return steps.join('/');
}
