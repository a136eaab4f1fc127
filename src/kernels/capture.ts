import { type Arena, defineKernels } from './arena.ts';

type CaptureKernels = typeof import('#dist/kernels/capture.js');

export type CaptureArena = Arena<CaptureKernels>;

export const openCaptureKernels = defineKernels<CaptureKernels>('capture');
