import { defineKernels } from './arena.ts';

export const openInflateKernels = defineKernels<typeof import('#dist/kernels/inflate.js')>('inflate');

/** The 32-bit words of a `Stream` in `assembly/inflate/stream.ts`, and those that callers use. */
export const STREAM = { words: 128, phase: 0, byte: 1, bit: 2, isWide: 3 };
export const PHASE = { ended: 3, damaged: 4 };

/** How far past their ends the kernel may read its input, and write its output. */
export const INPUT_SLACK = 1024;
export const OUTPUT_SLACK = 66 * 1024;

/**
 * What a zlib stream holds, once `copy` has taken it out of the kernel's memory. Undefined if it is damaged, or has any
 * other length.
 */
export function inflateExactly(
  packed: Uint8Array,
  length: number,
  copy = (bytes: Uint8Array): Uint8Array => bytes.slice(),
): Uint8Array | undefined {
  using arena = openInflateKernels(packed.length + INPUT_SLACK + length + OUTPUT_SLACK);
  const input = arena.allocate(Uint8Array, packed.length + INPUT_SLACK);
  const output = arena.allocate(Uint8Array, length);
  input.set(packed);
  return arena.kernels.inflateZlib(input.byteOffset, packed.length, output.byteOffset, length)
    ? copy(output)
    : undefined;
}
