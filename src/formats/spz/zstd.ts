import { createRequire } from 'node:module';

type Zstd = typeof import('@bokuweb/zstd-wasm');

const FRAME_MAGIC = 0xfd2fb528;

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
