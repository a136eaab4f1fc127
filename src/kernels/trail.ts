import { defineKernels } from './arena.ts';

export type TrailKernels = typeof import('#dist/kernels/trail.js');

export const openTrailKernels = defineKernels<TrailKernels>('trail');
