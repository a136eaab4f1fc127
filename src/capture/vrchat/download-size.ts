import { deflateRawSync } from 'node:zlib';
import {
  CHOICE_BYTES,
  harmonicPlanes,
  type Level,
  orderBytes,
  orderPlanes,
  PLAIN_PLANES,
  slotsOf,
} from '../../formats/vrchat/layout.ts';

// Unity packs a world with LZMA. Its share of deflate's size, and the bytes of a triangle, are from real captures.
const SHARE_OF_DEFLATE = 0.85;
const TRIANGLE_BYTES = 0.78;
/** The mesh's head, the material, the prefab and the choices. */
export const FIXED_BYTES = 2000;
const WINDOWS = 8;
const WINDOW_BYTES = 4096;

/** What LZMA would make of bytes that are alike throughout, from windows spread over them. */
export function packedSize(bytes: Uint8Array): number {
  const step = 4 * Math.floor(bytes.length / WINDOWS / 4);
  const windowAt = (_: unknown, index: number): Uint8Array => bytes.subarray(index * step, index * step + WINDOW_BYTES);
  const sample = step > WINDOW_BYTES ? Buffer.concat(Array.from({ length: WINDOWS }, windowAt)) : bytes;
  return bytes.length && (SHARE_OF_DEFLATE * deflateRawSync(sample).length * bytes.length) / sample.length;
}

const planesOf = (bytes: Uint8Array, count: number, length: number): Uint8Array[] =>
  Array.from({ length: count }, (_, plane) => bytes.subarray(plane * length, (plane + 1) * length));

/** About how many bytes a level adds to a world's download. */
export function estimateDownload(level: Level): number {
  const slots = slotsOf(level);
  const planes = [level.tables, ...planesOf(level.splats, PLAIN_PLANES + harmonicPlanes(level.shDegree), 4 * slots)];
  if (level.orders) {
    const count = orderPlanes(level);
    planes.push(...planesOf(level.orders.subarray(CHOICE_BYTES), count, (orderBytes(level) - CHOICE_BYTES) / count));
  }
  return Math.round(planes.reduce((sum, plane) => sum + packedSize(plane), FIXED_BYTES + TRIANGLE_BYTES * slots));
}
