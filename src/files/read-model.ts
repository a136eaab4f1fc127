import { dirname } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import type { Model } from '../data/model/model.ts';
import { chooseFormat } from './choose-format.ts';
import { MODEL_FORMATS } from './formats/models.ts';
import { imagesOf } from './images.ts';

/** A model as its file has it, in whichever format the content shows. Its images are not looked for yet. */
export async function readModel(path: string, context: ReadContext): Promise<Model> {
  const input = { path, head: context.read(path) };
  const format = chooseFormat(MODEL_FORMATS, input, 'a model');
  const model = await context.stage('decode', () => format.read(input, context));
  for (const image of model.materials.flatMap(imagesOf)) image.folder ??= dirname(path);
  return model;
}
