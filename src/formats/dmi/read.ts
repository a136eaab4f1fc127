import { basename, dirname, join } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import type { Model } from '../../data/model/model.ts';
import { namedPath } from '../companion.ts';
import { JsonFields } from '../json-fields.ts';
import { decodeDmi } from './codec.ts';
import { materialsInSidecar, SIDECAR_SUFFIX } from './sidecar.ts';
import { modelOfDmi } from './to-model.ts';

function withMaterials(model: Model, images: string[], sidecar: string, context: ReadContext): Model {
  const text = context.read(sidecar).toString();
  const materials = images.flatMap((image) => materialsInSidecar(text, image) ?? []);
  if (materials.length === model.materials.length) return { ...model, materials };
  context.warn(
    'bad-sidecar',
    `${context.display(sidecar)} does not describe this image, so it has no textures. Convert the model again.`,
  );
  return model;
}

/** A Direct Model Importer image, with the materials that the `.dmi.json` beside it lists, if there is one. */
export function readDmi(bytes: Buffer, path: string, context: ReadContext): Model {
  const model = modelOfDmi(decodeDmi(bytes));
  const sidecar = join(dirname(path), basename(path).replace(/(\.part\d+)?\.exr$/i, '') + SIDECAR_SUFFIX);
  return context.typeOf(sidecar) === 'file' ? withMaterials(model, [basename(path)], sidecar, context) : model;
}

/** The whole model of a `.dmi.json`, which may take several images. */
export function readDmiSidecar(bytes: Buffer, path: string, context: ReadContext): Model {
  const fields = JsonFields.parse(bytes, SIDECAR_SUFFIX);
  const names = fields.children('parts').map((part) => part.fileName('image'));
  if (names.length === 0 || new Set(names).size < names.length)
    throw fields.wrong('parts', 'a list of distinct images');
  const images = names.map((name) => decodeDmi(context.read(namedPath(name, dirname(path), context))));
  return withMaterials(modelOfDmi(...images), names, path, context);
}
