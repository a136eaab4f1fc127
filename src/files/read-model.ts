import { dirname } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import type { Model } from '../data/model/model.ts';
import { chooseFormat } from './choose-format.ts';
import { MODEL_FORMATS } from './formats/models.ts';

/** An image with no folder counts as the user's choice, so none may be missed, wherever in a material it is. */
function confineImages(part: unknown, folder: string): void {
  if (typeof part !== 'object' || part === null || ArrayBuffer.isView(part)) return;
  if ('names' in part) Object.assign(part, { folder });
  else for (const inner of Object.values(part)) confineImages(inner, folder);
}

/** A model as its file has it, in whichever format the content shows. Its images are not looked for yet. */
export async function readModel(path: string, context: ReadContext): Promise<Model> {
  const input = { path, head: context.read(path) };
  const format = chooseFormat(MODEL_FORMATS, input, 'a model');
  const model = await context.stage('decode', () => format.read(input, context));
  confineImages(model.materials, dirname(path));
  return model;
}
