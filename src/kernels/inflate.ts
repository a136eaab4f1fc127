import { defineKernels } from './arena.ts';

export const openInflateKernels = defineKernels<typeof import('#dist/kernels/inflate.js')>('inflate');

/** The 32-bit words of a `Stream` in `assembly/inflate/stream.ts`, and those that callers use. */
export const STREAM = { words: 128, phase: 0, byte: 1, bit: 2, isWide: 3 };
export const PHASE = { ended: 3, damaged: 4 };

/** How far past their ends the kernel may read its input, and write its output. */
export const INPUT_SLACK = 1024;
export const OUTPUT_SLACK = 66 * 1024;

const [ZLIB_HEADER_BYTES, ZLIB_TRAILER_BYTES] = [2, 4];

/** What a zlib stream holds, in a buffer of its own. Undefined if it is damaged, or has any other length. */
export function inflateExactly(packed: Uint8Array, length: number): Uint8Array | undefined {
  using arena = openInflateKernels(packed.length + INPUT_SLACK + length + OUTPUT_SLACK);
  const { inflate, adler32 } = arena.kernels;
  const state = arena.zeros(Uint32Array, STREAM.words);
  const input = arena.allocate(Uint8Array, packed.length + INPUT_SLACK);
  const output = arena.allocate(Uint8Array, length);
  input.set(packed);
  state[STREAM.byte] = ZLIB_HEADER_BYTES;
  const written = inflate(state.byteOffset, input.byteOffset, packed.length, output.byteOffset, 0, length + 1);
  const end = state[STREAM.byte] + Math.sign(state[STREAM.bit]);
  if (written !== length || state[STREAM.phase] !== PHASE.ended || end + ZLIB_TRAILER_BYTES > packed.length) return;
  const checksum = (packed[end] << 24) | (packed[end + 1] << 16) | (packed[end + 2] << 8) | packed[end + 3];
  return checksum === adler32(output.byteOffset, length) ? output.slice() : undefined;
}
