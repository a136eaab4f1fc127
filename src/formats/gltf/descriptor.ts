import type { Model } from '../../data/model/model.ts';
import { readCompanion } from '../companion.ts';
import { hasJsonKey, isJsonObject, type ReadableFormat, startsWith } from '../format.ts';

export const gltf: ReadableFormat<Model> = {
  name: 'glTF, VRM',
  kinds: ['models'],
  extensions: ['.vrm', '.glb', '.gltf'],
  matches: (head) => startsWith(head, 'glTF') || hasJsonKey(head, 'accessors', 'bufferViews'),
  admits: (head) => isJsonObject(head) && head.includes('"asset"'),
  read: async ({ path, head }, context) =>
    (await import('./index.ts')).decodeGltf(head, (names) => readCompanion(names, path, context)),
};
