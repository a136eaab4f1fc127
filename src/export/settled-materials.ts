import { materialsOf } from '../avatar/materials.ts';
import type { ModelSource } from '../avatar/source.ts';
import type { ReadContext } from '../core/context.ts';
import type { Color, ImageSource, Material, Model } from '../data/model/model.ts';
import { readImage } from '../files/images.ts';
import { readImageHeader } from '../formats/image/header.ts';
import { pixelsOf } from './pixels.ts';

/** Enough to tell hair from a skin that keeps its gloss in the alpha channel. */
const ALPHA_SIDE = 256;
/** A texture with no solid texel erases what it covers. That was not meant if it covers this much of the model. */
const NEARLY_ALL = 0.9;
const [FAINT_GLOW, FAINT_GLASS] = [0.15, 0.25];

type Alpha = 'solid' | 'holed' | 'clear';

async function alphaOf(image: ImageSource, context: ReadContext): Promise<Alpha> {
  const found = readImage(image, context);
  const decoded = found && readImageHeader(found.bytes)?.hasAlpha && (await pixelsOf(image, context, ALPHA_SIDE));
  if (!decoded) return 'solid';
  let clear = 0;
  for (let at = 3; at < decoded.pixels.length; at += 4) if (decoded.pixels[at] < 128) clear++;
  return clear === 0 ? 'solid' : clear < decoded.pixels.length / 4 ? 'holed' : 'clear';
}

/** The exports' readers know only ordinary blending, so glass, glows and shadows become faint. */
function asPlainAlpha(material: Material): Material {
  const { blend, transmission = 0, color } = material;
  const share = blend ? FAINT_GLOW : 1 - transmission * (1 - FAINT_GLASS);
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
export async function withSettledMaterials(source: ModelSource, context: ReadContext): Promise<Model> {
  const open = await materialsOf(source, context);
  const alphas = new Map<ImageSource | undefined, Alpha>();
  let erased = 0;
  for (const [index, triangles] of trianglesByMaterial(source.model)) {
    const image = open[index]?.alphaMode === 'unstated' ? open[index].texture?.image : undefined;
    if (image && !alphas.has(image)) alphas.set(image, await alphaOf(image, context));
    if (alphas.get(image) === 'clear') erased += triangles;
  }
  const cutting: unknown[] = erased > triangleCountOf(source.model) * NEARLY_ALL ? [] : ['holed', 'clear'];
  const materials = open.map((material): Material => {
    if (material.alphaMode !== 'unstated') return asPlainAlpha(material);
    const [color, flatColor] = [material.color, material.flatColor].map((given) => given?.with(3, 1));
    const alphaMode = cutting.includes(alphas.get(material.texture?.image)) ? 'mask' : 'opaque';
    return { ...material, color, flatColor, alphaMode } as Material;
  });
  return { ...source.model, materials };
}
