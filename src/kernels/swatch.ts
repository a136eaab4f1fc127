import { type Arena, defineKernels } from './arena.ts';

type SwatchKernels = typeof import('#dist/kernels/swatch.js');

export type SwatchArena = Arena<SwatchKernels>;

export const openSwatchKernels = defineKernels<SwatchKernels>('swatch');

const SLICE_LENGTH = 2 ** 14;

/** V8 switches to a kernel's optimised code only between calls, so a long first call would stay slow. */
export function inSlices(count: number, call: (first: number, length: number) => void): void {
  for (let first = 0; first < count; first += SLICE_LENGTH) call(first, Math.min(SLICE_LENGTH, count - first));
}
