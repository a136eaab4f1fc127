import { defineKernels } from './arena.ts';

export const openHexKernels = defineKernels<typeof import('#dist/kernels/hex.js')>('hex');
