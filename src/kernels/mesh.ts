import { type Arena, defineKernels } from './arena.ts';

type MeshKernels = typeof import('#dist/kernels/mesh.js');
export type MeshArena = Arena<MeshKernels>;

export const openMeshKernels = defineKernels<MeshKernels>('mesh');
