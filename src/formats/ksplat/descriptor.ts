import type { SplatSource } from '../../data/splat/source.ts';
import type { ReadableFormat } from '../format.ts';

export const ksplat: ReadableFormat<SplatSource> = {
  name: '.ksplat',
  kinds: ['splats'],
  extensions: ['.ksplat'],
  // It has no magic number: its version is 0.1, and its 4096-byte header is almost all zeros.
  matches: (head) =>
    head.length >= 4096 && head.readUInt32LE(0) === 0x100 && head.subarray(64, 4096).every((byte) => byte === 0),
  read: async ({ path }, context) => (await import('./decode.ts')).readKsplat(context.open(path)),
};
