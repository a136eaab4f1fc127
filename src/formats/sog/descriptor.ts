import type { SplatSource } from '../../data/splat/source.ts';
import { isZip } from '../archive/signatures.ts';
import { hasJsonKey, isJsonObject, type ReadableFormat } from '../format.ts';

const MARKERS = ['lod-meta.json', 'meta.json'];

export const sog: ReadableFormat<SplatSource> = {
  name: 'SOG',
  kinds: ['splats'],
  extensions: ['.sog'],
  matches: (head) => hasJsonKey(head, 'means', 'lodLevels'),
  admits: (head) => isZip(head) || isJsonObject(head),
  // A streamed SOG keeps its pieces in folders, of which those of level 0 are read.
  folder: { markers: MARKERS, pieces: /^0_\d+$/ },
  read: async (input, context) => (await import('./read.ts')).readSog(input, MARKERS, context),
};
