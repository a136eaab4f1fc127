import { posix } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { extract } from 'tar-stream';
import { cached } from '../../core/cached.ts';
import { AssetError, messageOf } from '../../core/errors.ts';

export interface PackagedAsset {
  guid: string;
  /** Relative to the project, with forward slashes, and never leading out of it. */
  pathname: string;
  /** Absent for a folder. */
  content?: Buffer;
  meta?: Buffer;
}

const MOST_BYTES = 4 * 2 ** 30;
const MOST_ENTRY_BYTES = 2 ** 31 - 1;
const MOST_PATH_BYTES = 4096;
/** Deflate cannot do better. */
const BEST_RATIO = 1032;
const ENTRY = /^(?:\.\/)?([\da-f]{32})\/(asset|asset\.meta|pathname)$/i;

/** The assets of a `.unitypackage`: a gzipped tar with a folder for each GUID. */
export async function decodeUnityPackage(bytes: Uint8Array): Promise<PackagedAsset[]> {
  const assets = new Map<string, PackagedAsset>();
  const tar = extract();
  // A failure destroys `tar`, and so reaches the loop below.
  pipeline(Readable.from([bytes]), createGunzip({ chunkSize: 1 << 20 }), tar, () => {});
  let total = 0;
  try {
    for await (const entry of tar) {
      const { name, size = 0 } = entry.header;
      total += size;
      if (total > bytes.length * BEST_RATIO) throw new Error('an entry is larger than the file can hold');
      if (total > MOST_BYTES || size > MOST_ENTRY_BYTES) {
        throw new AssetError(
          'too-large',
          'The package unpacks to over 4 GiB, or holds a file over 2 GiB. Import it and use the folder.',
        );
      }
      const [, guid, part] = ENTRY.exec(name) ?? [];
      const data = Buffer.allocUnsafeSlow(guid ? size : 0);
      let filled = 0;
      for await (const chunk of entry) if (guid) filled += (chunk as Buffer).copy(data, filled);
      if (!guid) continue;
      const asset = cached(assets, guid, (): PackagedAsset => ({ guid: guid.toLowerCase(), pathname: '' }));
      if (part === 'asset') asset.content = data;
      else if (part === 'asset.meta') asset.meta = data;
      else {
        // Some editors add a second line.
        const [line] = data.toString('utf8', 0, MOST_PATH_BYTES).split(/[\r\n]/);
        asset.pathname = posix.normalize(`/${line.replaceAll('\\', '/')}`).slice(1);
      }
    }
  } catch (error) {
    if (error instanceof AssetError) throw error;
    throw new AssetError(
      'bad-unitypackage',
      `The package is damaged (${messageOf(error)}). Download or export it again.`,
    );
  }
  const named = [...assets.values()].filter(({ pathname }) => pathname !== '');
  if (named.length === 0)
    throw new AssetError('bad-unitypackage', 'The archive holds no Unity assets. Export a package from Unity.');
  return named;
}
