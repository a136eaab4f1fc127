import type { ReadContext } from '../core/context.ts';
import type { Color, ImageSource, Material, Model } from '../data/model/model.ts';
import { readImage } from '../files/images.ts';
import { readImageHeader } from '../formats/image/header.ts';
import type { RgbaImage } from '../kernels/image.ts';
import { isSolid, pixelsOf } from './pixels.ts';

/** Enough to tell hair from a skin that keeps its gloss in the alpha channel. */
const ALPHA_SIDE = 256;
/** A texture with no solid texel erases what it covers. That was not meant if it covers this much of the model. */
const NEARLY_ALL = 0.9;
const FAINT_GLASS = 0.25;

type Alpha = 'solid' | 'holed' | 'clear';

/** A small copy of an image that has an alpha channel. */
async function thumbnailOf(image: ImageSource, context: ReadContext): Promise<RgbaImage | null> {
  const found = readImage(image, context);
  return found && readImageHeader(found.bytes)?.hasAlpha ? pixelsOf(image, context, ALPHA_SIDE) : null;
}

async function alphaOf(image: ImageSource, context: ReadContext): Promise<Alpha> {
  const decoded = await thumbnailOf(image, context);
  if (!decoded) return 'solid';
  let clear = 0;
  for (let at = 3; at < decoded.pixels.length; at += 4) if (decoded.pixels[at] < 128) clear++;
  return clear === 0 ? 'solid' : clear < decoded.pixels.length / 4 ? 'holed' : 'clear';
}

/** The exports' readers know only ordinary blending, so glass becomes faint. */
function asPlainAlpha(material: Material): Material {
  const { transmission = 0, color } = material;
  const share = 1 - transmission * (1 - FAINT_GLASS);
  return share < 1 ? { ...material, alphaMode: 'blend', color: color.with(3, color[3] * share) as Color } : material;
}

/** How many triangles each material draws. */
export function trianglesByMaterial({ nodes, meshes }: Model): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { mesh, hidden, materials } of nodes) {
    for (const [slot, { count }] of mesh === undefined || hidden ? [] : meshes[mesh].submeshes.entries()) {
      const material = materials[slot] ?? -1;
      if (count > 0) counts.set(material, (counts.get(material) ?? 0) + count / 3);
    }
  }
  return counts;
}

export const triangleCountOf = (model: Model): number =>
  [...trianglesByMaterial(model).values()].reduce((sum, count) => sum + count, 0);

/** The model with materials that each say how their alpha is used. Where the format does not, the texture decides. */
export async function withSettledMaterials(model: Model, context: ReadContext): Promise<Model> {
  const open = model.materials;
  const alphas = new Map<ImageSource | undefined, Alpha>();
  let erased = 0;
  for (const [index, triangles] of trianglesByMaterial(model)) {
    const image = open[index]?.alphaMode === 'unstated' ? open[index].texture?.image : undefined;
    if (image && !alphas.has(image)) alphas.set(image, await alphaOf(image, context));
    if (alphas.get(image) === 'clear') erased += triangles;
  }
  const cutting: unknown[] = erased > triangleCountOf(model) * NEARLY_ALL ? [] : ['holed', 'clear'];
  const materials = open.map((material): Material => {
    if (material.alphaMode !== 'unstated') return asPlainAlpha(material);
    const [color, flatColor] = [material.color, material.flatColor].map((given) => given?.with(3, 1));
    const alphaMode = cutting.includes(alphas.get(material.texture?.image)) ? 'mask' : 'opaque';
    return { ...material, color, flatColor, alphaMode } as Material;
  });
  return { ...model, materials };
}

/** The model with each drawn material replaced, one at a time. */
export async function changeDrawn(model: Model, change: (material: Material) => Promise<Material>): Promise<Model> {
  const materials = [...model.materials];
  for (const index of trianglesByMaterial(model).keys())
    if (materials[index]) materials[index] = await change(materials[index]);
  return { ...model, materials };
}

/** Many materials allow transparency and have none. Blended, they would cost a sheet, and show their backs through their fronts. */
export function withSolidsOpaque(model: Model, context: ReadContext): Promise<Model> {
  const hasClearVertices = model.meshes.some(({ colors }) => colors?.some((value, at) => at % 4 === 3 && value < 1));
  return changeDrawn(model, async (material) => {
    const { alphaMode, color, texture, vertexColors } = material;
    if (alphaMode === 'opaque' || color[3] < 1 || (hasClearVertices && vertexColors === 'linear')) return material;
    const decoded = texture && (await thumbnailOf(texture.image, context));
    return decoded && !isSolid(decoded) ? material : { ...material, alphaMode: 'opaque' };
  });
}
