import { type Arena, defineKernels } from './arena.ts';

type SwatchKernels = typeof import('#dist/kernels/swatch.js');

export type SwatchArena = Arena<SwatchKernels>;

export const openSwatchKernels = defineKernels<SwatchKernels>('swatch');
