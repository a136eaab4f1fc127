import { unzipSync } from 'fflate';
import { AssetError, messageOf } from '../core/errors.ts';

const MAX_ENTRIES = 10_000;
/** Deflate cannot shrink anything further than this, so a larger claim is a lie. */
const MAX_DEFLATE_RATIO = 1032;

/**
 * The entries that `wanted` accepts, by their path in the archive. Bytes before the archive must be
 * cut off first. Sizes are checked against `maxBytes`, in total, before anything is inflated.
 */
export function readZip(
  bytes: Uint8Array,
  wanted: (path: string) => boolean,
  maxBytes: number,
): Map<string, Uint8Array> {
  let entries = 0;
  let total = 0;
  try {
    const files = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (++entries > MAX_ENTRIES) {
          throw new AssetError(
            'too-large',
            `The zip lists more than ${MAX_ENTRIES} files. Unpack it, and name the input inside.`,
          );
        }
        if (!wanted(name)) return false;
        if (size > bytes.length || originalSize > size * MAX_DEFLATE_RATIO) throw new Error(`${name} has a false size`);
        total += Math.max(size, originalSize);
        if (total > maxBytes) {
          throw new AssetError('too-large', `The zip unpacks to more than ${Math.floor(maxBytes / 1e6)} MB. Split it.`);
        }
        return true;
      },
    });
    return new Map(Object.entries(files));
  } catch (error) {
    if (error instanceof AssetError) throw error;
    throw new AssetError('bad-zip', `The zip is damaged or cut short (${messageOf(error)}). Export or copy it again.`);
  }
}
