import { defineKernels } from './arena.ts';

export const openOcclusionKernels = defineKernels<typeof import('#dist/kernels/occlusion.js')>('occlusion');
