import { defineKernels } from './arena.ts';

export const openInflateKernels = defineKernels<typeof import('#dist/kernels/inflate.js')>('inflate');

/** The 32-bit words of a `Stream` in `assembly/inflate/stream.ts`, and those that callers use. */
export const STREAM = { words: 128, phase: 0, byte: 1, bit: 2, isWide: 3 };
export const PHASE = { ended: 3, damaged: 4 };

/** How far past their ends the kernel may read its input, and write its output. */
export const INPUT_SLACK = 1024;
export const OUTPUT_SLACK = 66 * 1024;
