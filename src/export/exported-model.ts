import { materialsOf } from '../avatar/materials.ts';
import type { ModelSource } from '../avatar/source.ts';
import type { ReadContext } from '../core/context.ts';
import type { Model } from '../data/model/model.ts';
import { triangleCountOf, withSettledMaterials } from './settled-materials.ts';

const SHEET_SIDE = 2048;
/** VRChat starts one download of an image or a string in this time. */
const SECONDS_A_DOWNLOAD = 5;

export async function withinTriangles(model: Model, most: number | undefined, context: ReadContext): Promise<Model> {
  if (most === undefined || triangleCountOf(model) <= most) return model;
  const { simplifyModel } = await import('./simplify.ts');
  return context.stage('transform', () => simplifyModel(model, most));
}

/** The model with settled materials, merged if the job asks, and not yet simplified. */
export function mergedModel(source: ModelSource, context: ReadContext): Promise<Model> {
  return context.once('merged model', async (shared) => {
    const settled = await withSettledMaterials(source, shared);
    const { mergeMaterials, maxTexture = SHEET_SIDE } = source.reduction ?? {};
    return mergeMaterials ? (await import('./merge/merge.ts')).mergeModel(settled, maxTexture, shared) : settled;
  });
}

/** The model as the job wants its mesh outputs. */
export function exportedModel(source: ModelSource, context: ReadContext): Promise<Model> {
  return context.once('exported model', async (shared) =>
    withinTriangles(await mergedModel(source, shared), source.reduction?.maxTriangles, shared),
  );
}

/** The same for a format with no textures, which has no need to read any unless they are to be merged. */
export async function exportedGeometry(source: ModelSource, context: ReadContext): Promise<Model> {
  if (source.reduction?.mergeMaterials) return exportedModel(source, context);
  const model = { ...source.model, materials: await materialsOf(source, context) };
  return withinTriangles(model, source.reduction?.maxTriangles, context);
}

export interface Downloads {
  downloads: number;
  downloadBytes: number;
  downloadSeconds: number;
}

/** What a world must fetch, from the size of each file. */
export const downloadsOf = (sizes: number[]): Downloads => ({
  downloads: sizes.length,
  downloadBytes: sizes.reduce((sum, bytes) => sum + bytes, 0),
  downloadSeconds: sizes.length * SECONDS_A_DOWNLOAD,
});
