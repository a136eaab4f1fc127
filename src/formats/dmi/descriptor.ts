import type { Model } from '../../data/model/model.ts';
import { hasJsonKey, type ReadableFormat } from '../format.ts';
import { isExr } from './signature.ts';

const isSidecar = (head: Buffer): boolean => ['formatVersion', 'submeshes'].every((key) => hasJsonKey(head, key));

export const dmi: ReadableFormat<Model> = {
  name: 'DMI EXR',
  kinds: ['models'],
  extensions: ['.exr'],
  // Most are skies and light maps.
  listed: 'never',
  matches: (head) => isExr(head) || isSidecar(head),
  async read({ path, head }, context) {
    const { readDmi, readDmiSidecar } = await import('./read.ts');
    return (isExr(head) ? readDmi : readDmiSidecar)(head, path, context);
  },
};
