import { openMeshCodecKernels } from './mesh-codecs.ts';

/** As many as stay in the processor's cache. */
const PIECE_DIGITS = 2 ** 16;
const DIGITS_A_STEP = 32;

/** Undefined unless it is all pairs of hex digits. */
export function decodeHex(digits: Uint8Array): Buffer | undefined {
  if (digits.length % 2 !== 0) return undefined;
  using arena = openMeshCodecKernels(PIECE_DIGITS);
  const work = arena.allocate(Uint8Array, PIECE_DIGITS);
  const bytes = Buffer.allocUnsafe(digits.length / 2);
  for (let at = 0; at < digits.length; at += PIECE_DIGITS) {
    const piece = digits.subarray(at, at + PIECE_DIGITS);
    const padded = Math.ceil(piece.length / DIGITS_A_STEP) * DIGITS_A_STEP;
    work.fill('0'.charCodeAt(0), piece.length, padded).set(piece);
    if (!arena.kernels.decodeHex(work.byteOffset, padded)) return undefined;
    bytes.set(work.subarray(0, piece.length / 2), at / 2);
  }
  return bytes;
}
