import { type Arena, defineKernels } from './arena.ts';

type BlendFitKernels = typeof import('#dist/kernels/blend-fit.js');

export type BlendFitArena = Arena<BlendFitKernels>;

export const openBlendFitKernels = defineKernels<BlendFitKernels>('blend-fit');
