import type { Model } from '../../data/model/model.ts';
import type { ReadableFormat } from '../format.ts';
import { isExr } from './signature.ts';

export const dmi: ReadableFormat<Model> = {
  name: 'DMI EXR',
  kinds: ['models'],
  extensions: ['.exr'],
  // Most are skies and light maps.
  listed: 'never',
  matches: isExr,
  read: async ({ path, head }, context) => (await import('./read.ts')).readDmi(head, path, context),
};
