import type { Model } from '../../data/model/model.ts';
import type { ReadableFormat } from '../format.ts';
import { isFbx } from './signature.ts';

export const fbx: ReadableFormat<Model> = {
  name: 'FBX',
  kinds: ['models'],
  extensions: ['.fbx'],
  matches: isFbx,
  read: async ({ head }, context) => (await import('./index.ts')).decodeFbx(head, context.warn.bind(context)),
};
