import { basename, dirname, join } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import type { Model } from '../../data/model/model.ts';
import { decodeDmi } from './codec.ts';
import { materialsInSidecar, SIDECAR_SUFFIX } from './sidecar.ts';
import { modelOfDmi } from './to-model.ts';

/** A Direct Model Importer image, with the materials that the `.dmi.json` beside it lists, if there is one. */
export function readDmi(bytes: Buffer, path: string, context: ReadContext): Model {
  const model = modelOfDmi(decodeDmi(bytes), 'Mesh');
  const sidecar = join(dirname(path), basename(path).replace(/(\.part\d+)?\.exr$/i, '') + SIDECAR_SUFFIX);
  if (context.typeOf(sidecar) !== 'file') return model;
  const materials = materialsInSidecar(context.read(sidecar).toString(), basename(path));
  if (materials?.length === model.materials.length) return { ...model, materials };
  context.warn(
    'bad-sidecar',
    `${context.display(sidecar)} does not describe this image, so it has no textures. Convert the model again.`,
  );
  return model;
}
