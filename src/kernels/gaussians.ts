import { defineKernels } from './arena.ts';

export const openGaussianKernels = defineKernels<typeof import('#dist/kernels/gaussians.js')>('gaussians');
