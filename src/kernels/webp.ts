import { defineKernels } from './arena.ts';

const openWebpKernels = defineKernels<typeof import('#dist/kernels/webp.js')>('webp');

/** Where a file with no metadata names its one chunk, and where that chunk's content starts. */
const [CHUNK_NAME, CHUNK_START] = [12, 20];
/** The kernel counts bits in 32 of them. */
const MOST_INPUT_BYTES = 2 ** 28;
const SLACK_BYTES = 16;
/** Enough for about a thousand groups of codes. */
const CODE_BYTES = 2 ** 24;

/** The RGBA of a plain lossless WebP. Undefined for any other, and for a damaged one. */
export function decodeLosslessWebp(file: Buffer, width: number, height: number): Uint8Array | undefined {
  if (file.toString('latin1', CHUNK_NAME, CHUNK_NAME + 4) !== 'VP8L' || file.length > MOST_INPUT_BYTES) return;
  const chunk = file.subarray(CHUNK_START);
  // Three small images steer the decoding, each with a sixteenth of the pixels at most.
  const roomBytes = CODE_BYTES + 4 * Math.ceil((width * height) / 4);
  using arena = openWebpKernels(chunk.length + SLACK_BYTES + 4 * width * height + SLACK_BYTES + roomBytes);
  const input = arena.allocate(Uint8Array, chunk.length + SLACK_BYTES);
  const pixels = arena.allocate(Uint8Array, 4 * width * height + SLACK_BYTES);
  const room = arena.allocate(Uint8Array, roomBytes).byteOffset;
  input.set(chunk);
  const { decodeLossless } = arena.kernels;
  const isSound = decodeLossless(input.byteOffset, chunk.length, width, height, pixels.byteOffset, room, roomBytes);
  return isSound ? pixels.slice(0, 4 * width * height) : undefined;
}
