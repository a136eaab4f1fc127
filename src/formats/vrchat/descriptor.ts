import type { SplatSource } from '../../data/splat/source.ts';
import { hasJsonKey, type ReadableFormat } from '../format.ts';

export const vrchat: ReadableFormat<SplatSource> = {
  name: 'vrchat assets',
  kinds: ['splats'],
  extensions: ['.json'],
  listed: 'by-content',
  matches: (head) => hasJsonKey(head, 'vrchatSplats'),
  read: async ({ path }, context) => (await import('./sidecar.ts')).readSidecar(path, context),
};
