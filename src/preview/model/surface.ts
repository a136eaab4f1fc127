import type { Material, TextureUse } from '../../data/model/model.ts';
import { replaceImages, type Shading, type Shine, type Step } from '../../data/model/shading.ts';
import { MOST_IMAGES } from '../../render/mesh-scene.ts';

/** The parts of a material that a picture draws with. */
export interface Surface extends Pick<Material, 'texture' | 'normal'> {
  shading: Shading<TextureUse>;
  undrawn: string[];
}

/** From here up, what is no metal has no sheen that shows. */
const MATTE_ROUGHNESS = 0.8;

const surfaces = new WeakMap<Material, Surface>();

/** Every texture in a surface, or in a part of one. */
export function drawnTextures(part: unknown): TextureUse[] {
  const found: TextureUse[] = [];
  replaceImages<TextureUse, unknown>(part, 'image', (use) => found.push(use));
  return found;
}

/** Those that are not read by the mesh's UVs. */
export function lookUpTextures({ retouch = [], paint = [], light, finish = [] }: Shading<TextureUse>): unknown[] {
  const ramps = light?.kind === 'toon' ? light.bands.map(({ ramp }) => ramp) : [];
  const others = [...retouch, ...paint, ...finish].map(
    (step) => (step.kind === 'curves' || (step.kind === 'layer' && step.mapping === 'matcap')) && step.texture,
  );
  return [...ramps, ...others];
}

function shineOf({ metallicRoughness, specularGlossiness }: Material): Shine<TextureUse>[] {
  if (specularGlossiness) {
    const { specular: color, glossiness, texture } = specularGlossiness;
    return [{ kind: 'shine', specular: { color, texture }, smoothness: { texture, channel: 3, scale: glossiness } }];
  }
  if (!metallicRoughness) return [];
  const { metallic, roughness, texture, packing } = metallicRoughness;
  if (!texture && metallic === 0 && roughness >= MATTE_ROUGHNESS) return [];
  const isUnity = packing === 'unity';
  const smoothness = isUnity ? { channel: 3, scale: 1 - roughness } : { channel: 1, scale: -roughness, offset: 1 };
  return [
    {
      kind: 'shine',
      metallic: { texture, channel: isUnity ? 0 : 2, scale: metallic },
      smoothness: { texture, ...smoothness },
    },
  ];
}

/** For a material with no shader of its own. */
function standardShading(material: Material): Shading<TextureUse> {
  const { unlit, emission, occlusion } = material;
  const glow: Step<TextureUse>[] = emission
    ? [{ kind: 'layer', blend: 'add', color: [...emission.color, 1], texture: emission.texture, solid: true }]
    : [];
  if (unlit) return { finish: glow };
  const dimming = occlusion && { ...occlusion, scale: occlusion.strength, offset: 1 - occlusion.strength };
  return { light: { kind: 'soft', occlusion: dimming }, finish: [...shineOf(material), ...glow] };
}

function changesNothing(step: Step<TextureUse>): boolean {
  if (step.kind !== 'layer') return false;
  const [red, green, blue, strength] = step.color;
  return strength === 0 || ((step.blend === 'add' || step.blend === 'screen') && Math.max(red, green, blue) <= 0);
}

/** An image that is read in two ways counts twice. */
function bindingsOf(surface: Surface): number {
  const uses = drawnTextures(surface);
  const images = uses.map(({ image }) => image);
  return new Set(
    uses.map(({ image, wrap, linear, pixelated }) => `${images.indexOf(image)} ${wrap} ${linear} ${pixelated}`),
  ).size;
}

function makeSurface(material: Material): Surface {
  const shading = { ...(material.shading ?? standardShading(material)) };
  shading.paint = shading.paint?.filter((step) => !changesNothing(step));
  shading.finish = shading.finish?.filter((step) => !changesNothing(step));
  const normal = shading.light || shading.finish?.length ? material.normal : undefined;
  const surface = { texture: material.texture, normal, shading, undrawn: material.undrawn ?? [] };
  while (bindingsOf(surface) > MOST_IMAGES && (shading.finish?.pop() ?? shading.paint?.pop())) {
    surface.undrawn = [...surface.undrawn, `layers past ${MOST_IMAGES} textures`];
  }
  return surface;
}

export function surfaceOf(material: Material): Surface {
  if (!surfaces.has(material)) surfaces.set(material, makeSurface(material));
  return surfaces.get(material) as Surface;
}
