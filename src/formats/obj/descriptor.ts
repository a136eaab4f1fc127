import { parse } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Model } from '../../data/model/model.ts';
import { readCompanion } from '../companion.ts';
import type { ReadableFormat } from '../format.ts';
import { isObj } from './signature.ts';

function readLibrary(name: string, path: string, context: ReadContext): Buffer | null {
  try {
    // People rename an OBJ together with its library, which leaves the old name inside.
    return readCompanion([name], path, context) ?? readCompanion([`${parse(path).name}.mtl`], path, context);
  } catch (error) {
    if (!(error instanceof AssetError && error.code === 'outside-folder')) throw error;
    context.warn(error.code, `The material library "${name}" is left out. ${error.message}`);
    return Buffer.alloc(0);
  }
}

export const obj: ReadableFormat<Model> = {
  name: 'OBJ',
  kinds: ['models'],
  extensions: ['.obj'],
  matches: isObj,
  read: async ({ path, head }, context) =>
    (await import('./index.ts')).decodeObj(
      head,
      (name) => readLibrary(name, path, context),
      context.warn.bind(context),
    ),
};
