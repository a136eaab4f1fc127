// Decodes lossless WebP, as RFC 9649 describes it. Pixels are ARGB words until the last step.

import { startBits, take } from './bits';
import { decodeImage } from './pixels';
import { hasFailed, startRoom } from './room';
import { readTransforms, undoTransforms } from './transforms';

const SIGNATURE = 0x2f;

/**
 * Writes the RGBA pixels of a VP8L chunk, and may write three more. `input` is followed by 16 readable bytes. False if
 * it is damaged or of another size, or if its codes need more than `roomBytes`.
 */
export function decodeLossless(
  input: usize,
  inputBytes: u32,
  width: u32,
  height: u32,
  target: usize,
  room: usize,
  roomBytes: u32,
): bool {
  startBits(input, inputBytes);
  startRoom(room, roomBytes);
  if (take(8) !== SIGNATURE || take(14) + 1 !== width || take(14) + 1 !== height) return false;
  // The format calls this bit a hint. sharp, which decodes the other WebPs, drops the alpha without it.
  const opaque = i32x4.splat(take(1) ? 0 : 0xff << 24);
  if (take(3) !== 0) return false;
  decodeImage(readTransforms(width, height), height, target, true);
  if (hasFailed()) return false;
  undoTransforms(height, target);
  for (const end = target + 4 * width * height; target < end; target += 16) {
    const argb = v128.or(v128.load(target), opaque);
    v128.store(target, i8x16.shuffle(argb, argb, 2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15));
  }
  return true;
}
