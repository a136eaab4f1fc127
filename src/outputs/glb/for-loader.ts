// What vr-voyage/vrchat-glb-loader 1.2 reads, by its GLBLoader.cs and its handlers of material extensions.

import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { clamp } from '../../core/numbers.ts';
import { linearToSrgb } from '../../core/srgb.ts';
import { asMToon } from '../../data/model/as-mtoon.ts';
import type { Color, Material, Model, TextureUse } from '../../data/model/model.ts';
import { mtoonShading } from '../../data/model/mtoon.ts';
import { BLACK } from '../../data/model/shader-values.ts';
import { mergedModel, withinTriangles } from '../../export/exported-model.ts';
import { withoutTexture } from '../../export/portable-images.ts';
import { changeDrawn, triangleCountOf, withSolidsOpaque } from '../../export/settled-materials.ts';
import type { EncodedImages } from '../../formats/glb/textures.ts';
import type { GlbOptions } from './descriptor.ts';
import { flattenForLoader } from './loader-meshes.ts';
import { LoaderTextures } from './loader-textures.ts';

/** Unity's own default. The loader makes no mipmaps, so a larger texture only shimmers more. */
const MOST_SIDE = 2048;

/** Back faces are added after simplifying, and count too. */
async function flatModel(source: ModelSource, side: number, context: OutputContext): Promise<Model> {
  const merged = await withSolidsOpaque(await mergedModel(source, context), context);
  const most = source.reduction?.maxTriangles;
  for (let target = most; ; ) {
    const simplified = await withinTriangles(merged, target, context);
    const flat = await flattenForLoader(simplified, side, context);
    if (most === undefined || triangleCountOf(flat) <= most) return flat;
    target = Math.floor((triangleCountOf(simplified) * most) / triangleCountOf(flat));
  }
}

/** The loader hands factors to Unity as they stand, and Unity takes a material's colours for sRGB. */
const asUnityColor = <Channels extends number[]>(linear: Channels): Channels =>
  linear.map((value, at) => (at < 3 ? linearToSrgb(clamp(value, 0, 1)) : value)) as Channels;

async function loaderToon(
  material: Material,
  texture: TextureUse | undefined,
  textures: LoaderTextures,
): Promise<Material['shading']> {
  const [toon, base] = [asMToon(material), material.texture];
  if (!toon) return undefined;
  const rimTexture = await textures.add(toon.rimTexture, base);
  const outlineWidthTexture = await textures.add(toon.outlineWidthTexture, base, true);
  return mtoonShading(
    {
      ...toon,
      shadeColor: asUnityColor(toon.shadeColor),
      shadeTexture: toon.shadeTexture && ((await textures.add(toon.shadeTexture, base)) ?? texture),
      shiftTexture: undefined,
      matcapColor: asUnityColor(toon.matcapColor),
      matcapTexture: await textures.add(toon.matcapTexture, toon.matcapTexture),
      rimColor: toon.rimTexture && !rimTexture ? BLACK : asUnityColor(toon.rimColor),
      rimTexture,
      outlineMode: toon.outlineWidthTexture && !outlineWidthTexture ? 0 : toon.outlineMode,
      outlineWidthTexture,
      outlineColor: asUnityColor(toon.outlineColor),
    },
    undefined,
  );
}

async function loaderMaterial(given: Material, textures: LoaderTextures): Promise<Material> {
  const base = given.texture;
  const texture = await textures.add(base, base);
  const material = texture ? given : withoutTexture(given);
  const {
    name,
    color,
    alphaMode,
    alphaCutoff = 0.5,
    writesDepth,
    renderOrder,
    unlit,
    normal,
    emission,
    metallicRoughness,
  } = material;
  const bumps = unlit ? undefined : await textures.add(normal?.texture, base, true);
  const glow = unlit ? undefined : await textures.add(emission?.texture, base);
  return {
    name,
    // An alpha below 1 makes the loader blend, whatever the mode.
    color: asUnityColor(alphaMode === 'blend' ? color : (color.with(3, 1) as Color)),
    texture,
    alphaMode,
    alphaCutoff: alphaCutoff / (color[3] || Number.MIN_VALUE),
    writesDepth,
    renderOrder,
    cullsBack: true,
    unlit,
    shading: await loaderToon(material, texture, textures),
    normal: bumps && { texture: bumps, scale: normal?.scale ?? 1 },
    emission:
      emission && (glow || !emission.texture) ? { color: asUnityColor(emission.color), texture: glow } : undefined,
    // It would put glTF's channels of metal and roughness where Unity's shaders expect others.
    metallicRoughness: metallicRoughness?.texture ? undefined : metallicRoughness,
  };
}

export async function loaderContent(
  source: ModelSource,
  options: GlbOptions,
  context: OutputContext,
): Promise<{ model: Model; images: EncodedImages }> {
  const side = source.reduction?.maxTexture ?? MOST_SIDE;
  const flat = await flatModel(source, side, context);
  const textures = new LoaderTextures(flat.materials, side, options.textures, context);
  return { model: await changeDrawn(flat, (material) => loaderMaterial(material, textures)), images: textures.images };
}
