import type { SplatSource } from '../../data/splat/source.ts';
import { isGzip } from '../archive/signatures.ts';
import { type ReadableFormat, startsWith } from '../format.ts';

/** Both SPZ and a Unity package are gzip streams. The reader has a word for a gzipped PLY too. */
function isGzippedSplats(head: Buffer): boolean {
  const { gunzipSync, constants } = process.getBuiltinModule('node:zlib');
  try {
    return /^(NGSP|ply)/.test(gunzipSync(head.subarray(0, 1024), { finishFlush: constants.Z_SYNC_FLUSH }).toString());
  } catch {
    return false;
  }
}

export const spz: ReadableFormat<SplatSource> = {
  name: 'SPZ',
  kinds: ['splats'],
  extensions: ['.spz'],
  matches: (head) => startsWith(head, 'NGSP') || (isGzip(head) && isGzippedSplats(head)),
  admits: isGzip,
  read: async ({ path }, context) => (await import('./decode.ts')).decodeSpz(context.read(path)),
};
