import type { SplatSource } from '../../data/splat/source.ts';
import { hasJsonKey, isJsonObject, type ReadableFormat, startsWith } from '../format.ts';

export const gltfSplats: ReadableFormat<SplatSource> = {
  name: 'glTF',
  kinds: ['splats'],
  // Those of ordinary models.
  extensions: [],
  matches: (head) => (startsWith(head, 'glTF') || isJsonObject(head)) && head.includes('KHR_gaussian_splatting'),
  admits: (head) => startsWith(head, 'glTF') || hasJsonKey(head, 'accessors', 'bufferViews', 'buffers', 'meshes'),
  read: async ({ path }, context) => (await import('./decode.ts')).readGltfSplats(path, context),
};
