import { type Arena, defineKernels } from './arena.ts';

type SpaceKernels = typeof import('#dist/kernels/space.js');

export type SpaceArena = Arena<SpaceKernels>;

export const openSpaceKernels = defineKernels<SpaceKernels>('space');
