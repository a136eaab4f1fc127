import { defineKernels } from './arena.ts';

export const openVrchatKernels = defineKernels<typeof import('#dist/kernels/vrchat.js')>('vrchat');
