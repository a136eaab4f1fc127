// A `.unitypackage` is a gzipped tar with a folder for each GUID, which holds an asset, its `.meta` and its path.

import { cached } from '../../core/cached.ts';
import { AssetError } from '../../core/errors.ts';
import { Allowance } from './allowance.ts';
import { type Archive, type ByteSource, boundedSource, bytesAt, memberPath, sourceOf } from './archive.ts';
import { Inflater } from './inflater.ts';
import { isGzip } from './signatures.ts';

const GZIP_FLAG = { headerCrc: 2, extra: 4, name: 8, comment: 16 };
const GZIP_HEADER_BYTES = 2 ** 17;
const GZIP_TRAILER_BYTES = 8;
const TAR_BLOCK_BYTES = 512;
const PATHNAME_BYTES = 4096;
/** Deflate cannot do better. */
const BEST_RATIO = 1032;
const ENTRY = /^(?:\.\/)?([\da-f]{32})\/(asset|asset\.meta|pathname)\0/i;

interface PackagedAsset {
  path?: string;
  /** Absent for a folder. */
  content?: ByteSource;
  meta?: ByteSource;
}

const damaged = (cause: string): AssetError =>
  new AssetError('bad-unitypackage', `The package is damaged (${cause}). Download or export it again.`);

/** Where the deflate stream starts in the gzip member at `position`. */
function afterGzipHeader(file: ByteSource, position: number): number {
  const header = bytesAt(file, position, GZIP_HEADER_BYTES);
  if (header.length < 12) throw damaged('it ends too early');
  const flags = header[3];
  let at = flags & GZIP_FLAG.extra ? 12 + header.readUInt16LE(10) : 10;
  for (const text of [GZIP_FLAG.name, GZIP_FLAG.comment]) if (flags & text) at = header.indexOf(0, at) + 1;
  return position + at + (flags & GZIP_FLAG.headerCrc);
}

function gunzip(file: ByteSource, allowance: Allowance): Inflater {
  function afterStream(position: number, crc: number): number | undefined {
    const trailer = bytesAt(file, position, GZIP_TRAILER_BYTES + 2);
    if (trailer.length < GZIP_TRAILER_BYTES) throw damaged('it ends too early');
    if (trailer.readUInt32LE(0) !== crc) throw damaged('its checksum is wrong');
    if (!isGzip(trailer.subarray(GZIP_TRAILER_BYTES))) return undefined;
    // Each further member costs a restart point.
    allowance.count(16, 0);
    return afterGzipHeader(file, position + GZIP_TRAILER_BYTES);
  }
  return new Inflater(file, afterGzipHeader(file, 0), { afterStream, damaged }, allowance);
}

/** Goes through the whole tar, so that a package which is damaged anywhere is refused. */
function* entriesOf(tar: Inflater, mostBytes: number, allowance: Allowance): Generator<[string, ByteSource]> {
  const fill = (into: Uint8Array, position: number): void => {
    if (tar.read(into, position) < into.length) throw damaged('it ends too early');
  };
  const header = Buffer.alloc(TAR_BLOCK_BYTES);
  for (let at = 0; tar.read(header, at) > 0; ) {
    const start = at + TAR_BLOCK_BYTES;
    // Blocks of zeros end a tar.
    const size = header[0] === 0 ? 0 : Number.parseInt(header.toString('latin1', 124, 136), 8);
    if (!(size >= 0 && start + size <= mostBytes)) throw damaged('it is no tar, or an entry has a false size');
    // An asset is four entries.
    allowance.count(1 / 4, size);
    const name = header.toString('latin1', 0, 100);
    yield [name, boundedSource(size, (into, position) => fill(into, start + position))];
    if (size > 0) fill(header.subarray(0, 1), start + size - 1);
    at = start + Math.ceil(size / TAR_BLOCK_BYTES) * TAR_BLOCK_BYTES;
  }
}

const keptIfSmall = (data: ByteSource, allowance: Allowance): ByteSource =>
  allowance.keeps(data.size) ? sourceOf(bytesAt(data, 0, data.size)) : data;

/** A package as the project that importing it would give. It is inflated once, and only small files are kept. */
export function openUnityPackage(file: ByteSource, allowance = new Allowance()): Required<Archive> {
  const assets = new Map<string, PackagedAsset>();
  for (const [name, data] of entriesOf(gunzip(file, allowance), file.size * BEST_RATIO, allowance)) {
    const [, guid, part] = ENTRY.exec(name) ?? [];
    if (!guid) continue;
    const asset = cached(assets, guid.toLowerCase(), (): PackagedAsset => ({}));
    // Some editors add a second line.
    if (part === 'pathname')
      asset.path = memberPath(
        bytesAt(data, 0, PATHNAME_BYTES)
          .toString()
          .split(/[\r\n\0]/)[0],
      );
    else asset[part === 'asset' ? 'content' : 'meta'] = keptIfSmall(data, allowance);
  }
  const archive: Required<Archive> = { members: new Map(), guids: new Map() };
  for (const [guid, { path, content, meta }] of assets) {
    if (!path) continue;
    archive.guids.set(guid, path);
    if (content) archive.members.set(path, () => content);
    if (meta) archive.members.set(`${path}.meta`, () => meta);
  }
  if (archive.guids.size > 0) return archive;
  throw new AssetError('bad-unitypackage', 'The archive holds no Unity assets. Export a package from Unity.');
}
