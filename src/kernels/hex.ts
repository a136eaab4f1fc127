import { type Arena, defineKernels } from './arena.ts';

type HexKernels = typeof import('#dist/kernels/hex.js');

/** An arena whose module exports `encodeHex` from `assembly/common/hex.ts`. */
export type HexArena = Arena<Pick<HexKernels, 'encodeHex'>>;

export const openHexKernels = defineKernels<HexKernels>('hex');
