import { withBonesInFlesh } from '../avatar/bind-pose.ts';
import { materialsOf } from '../avatar/materials.ts';
import type { ModelSource } from '../avatar/source.ts';
import type { OutputContext, ReadContext } from '../core/context.ts';
import type { Model } from '../data/model/model.ts';
import { withPlainBlend } from './plain-blend.ts';
import { changeDrawn, triangleCountOf, withSettledMaterials } from './settled-materials.ts';
import { withShownTriangles } from './shown-triangles.ts';

export const SHEET_SIDE = 2048;
/** VRChat starts one download of an image or a string in this time. */
const SECONDS_A_DOWNLOAD = 5;

export async function withinTriangles(model: Model, most: number | undefined, context: ReadContext): Promise<Model> {
  if (most === undefined || triangleCountOf(model) <= most) return model;
  const { simplifyModel } = await import('./simplify.ts');
  return context.stage('transform', () => simplifyModel(model, most));
}

/** The model as its pictures show it. */
async function shownModel(source: ModelSource, context: ReadContext): Promise<Model> {
  const model = withBonesInFlesh(source.model, source.figure.upright);
  return withShownTriangles({ ...model, materials: await materialsOf(source, context) });
}

/** The model with settled materials, merged if the job asks, and not yet simplified. */
export function mergedModel(source: ModelSource, context: OutputContext): Promise<Model> {
  return context.once('merged model', async (shared) => {
    const { mergeMaterials, maxTexture = mergeMaterials ? SHEET_SIDE : Infinity } = source.reduction ?? {};
    const settled = await withSettledMaterials(await shownModel(source, shared), shared);
    const model = await changeDrawn(settled, async (given) => {
      const material =
        given.shading?.retouch?.length || given.shading?.paint?.length
          ? await (await import('./baked-paint.ts')).withBakedPaint(given, maxTexture, context, shared)
          : given;
      return material.blend ? withPlainBlend(material, shared) : material;
    });
    return mergeMaterials ? (await import('./merge/merge.ts')).mergeModel(model, maxTexture, shared) : model;
  });
}

/** The model as the job wants its mesh outputs. */
export async function exportedModel(source: ModelSource, context: OutputContext): Promise<Model> {
  const merged = await mergedModel(source, context);
  return context.once('exported model', (shared) => withinTriangles(merged, source.reduction?.maxTriangles, shared));
}

/** The same for a format with no textures, which has no need to read any unless they are to be merged. */
export async function exportedGeometry(source: ModelSource, context: OutputContext): Promise<Model> {
  if (source.reduction?.mergeMaterials) return exportedModel(source, context);
  return withinTriangles(await shownModel(source, context), source.reduction?.maxTriangles, context);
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
