import type { SplatSource } from '../../data/splat/source.ts';
import { type ReadableFormat, textOf } from '../format.ts';

export const ply: ReadableFormat<SplatSource> = {
  name: 'PLY',
  kinds: ['splats'],
  extensions: ['.ply'],
  matches: (head) => /^\s*ply\s/i.test(textOf(head.subarray(0, 64))),
  read: async ({ path }, context) => (await import('./decode.ts')).readPly(path, context),
};
