import { materialsOf } from '../avatar/materials.ts';
import type { ModelSource } from '../avatar/source.ts';
import type { ReadContext } from '../core/context.ts';
import type { Material, Model } from '../data/model/model.ts';
import type { EncodedImages } from '../formats/glb/materials.ts';
import { readImageHeader } from '../formats/image/header.ts';
import { type ImageLimits, portableImages } from './portable-images.ts';

/** Enough to tell hair from a skin that keeps its gloss in the alpha channel. */
const ALPHA_DETAIL = { pixelsPerMetre: 256, maxSide: 256 };

/** The materials that a picture of the model cuts out by their texture's alpha. */
async function findCutouts(model: Model, context: ReadContext): Promise<Set<Material>> {
  const [{ mergeGeometry }, { dressGeometry }] = await Promise.all([
    import('../preview/model/merge.ts'),
    import('../preview/model/dress.ts'),
  ]);
  const geometry = mergeGeometry(model);
  const { batches } = await dressGeometry(geometry, ALPHA_DETAIL, context);
  return new Set(
    geometry.runs.flatMap((run, index) => (batches[index].material.alpha === 'cutout' ? run.material : [])),
  );
}

/**
 * The model with materials that leave nothing open, and the images of those that it draws. Each says how
 * its alpha is used, and one whose texture is missing has its flat colour.
 */
export async function withSettledMaterials(
  source: ModelSource,
  context: ReadContext,
  limits?: ImageLimits,
): Promise<{ model: Model; images: EncodedImages }> {
  const open = await materialsOf(source, context);
  const slots = source.model.nodes.flatMap((node) => (node.hidden ? [] : node.materials));
  const drawn = [...new Set(slots)].flatMap((index) => open[index] ?? []);
  const images = await portableImages(drawn, context, limits);
  const mayCutOut = ({ alphaMode, texture }: Material): boolean => {
    const image = alphaMode === 'unstated' && texture && images.get(texture.image);
    return Boolean(image && readImageHeader(image.bytes)?.hasAlpha);
  };
  const cutouts = drawn.some(mayCutOut) ? await findCutouts({ ...source.model, materials: open }, context) : undefined;

  const materials = open.map((material): Material => {
    const textured = material.texture && images.has(material.texture.image);
    const [red, green, blue, alpha] = textured ? material.color : (material.flatColor ?? material.color);
    if (material.alphaMode !== 'unstated') return { ...material, color: [red, green, blue, alpha] };
    const cut = mayCutOut(material) && cutouts?.has(material);
    return { ...material, color: [red, green, blue, 1], alphaMode: cut ? 'mask' : 'opaque' };
  });
  return { model: { ...source.model, materials }, images };
}
