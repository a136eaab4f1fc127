import { createRequire } from 'node:module';
import { ZSTD_HEADER_BYTES } from './format.ts';

type Zstd = typeof import('@bokuweb/zstd-wasm');

const FRAME_MAGIC = 0xfd2fb528;
/** Quantised splats seldom repeat, so a higher level gains next to nothing. */
const LEVEL = 1;

let loading: Promise<Zstd> | undefined;

/** Node has zstd of its own only from version 22.15. */
export function loadZstd(): Promise<Zstd> {
  // An import would first scan the library's CommonJS for names.
  const zstd: Zstd = createRequire(import.meta.url)('@bokuweb/zstd-wasm');
  loading ??= zstd.init().then(() => zstd);
  return loading;
}

/** Whether this is a frame that declares `size` bytes, or no size. The library allocates what is declared, unchecked. */
export function fitsFrame(frame: Buffer, size: number): boolean {
  if (frame.length < 9 || frame.readUInt32LE(0) !== FRAME_MAGIC) return false;
  const singleSegment = (frame[4] >> 5) & 1;
  const length = [singleSegment, 2, 4, 8][frame[4] >> 6];
  const start = 6 - singleSegment + [0, 1, 2, 4][frame[4] & 3];
  const declared = frame.subarray(start, start + length).reduceRight((sum, byte) => sum * 256 + byte, 0);
  return length === 0 || declared + (length === 2 ? 256 : 0) === size;
}

/** The pieces of a file of version 4, from the header that all versions share and its streams. */
export async function joinAsZstd(start: Buffer, allStreams: Uint8Array[]): Promise<Uint8Array[]> {
  const { compress } = await loadZstd();
  const streams = allStreams.filter(({ length }) => length > 0);
  const frames = streams.map((stream) => compress(stream, LEVEL));
  const header = Buffer.concat([start], ZSTD_HEADER_BYTES + 16 * streams.length);
  header[15] = streams.length;
  header.writeUInt32LE(ZSTD_HEADER_BYTES, 16);
  for (const [index, { length }] of frames.entries()) {
    header.writeUInt32LE(length, ZSTD_HEADER_BYTES + 16 * index);
    header.writeUInt32LE(streams[index].length, ZSTD_HEADER_BYTES + 16 * index + 8);
  }
  return [header, ...frames];
}
