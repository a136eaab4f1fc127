// What vr-voyage/vrchat-glb-loader 1.2 reads, by its GLBLoader.cs.

import { posix } from 'node:path';
import type { ModelSource } from '../../avatar/source.ts';
import type { ReadContext } from '../../core/context.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { withForwardSlashes } from '../../core/paths.ts';
import { linearToSrgb } from '../../core/srgb.ts';
import type { ImageSource, Material, Model, TextureUse } from '../../data/model/model.ts';
import { mergedModel, withinTriangles } from '../../export/exported-model.ts';
import { makeOpaque, pixelsOf, resized } from '../../export/pixels.ts';
import { withoutTexture } from '../../export/portable-images.ts';
import { triangleCountOf } from '../../export/settled-materials.ts';
import type { EncodedImage, EncodedImages } from '../../formats/glb/textures.ts';
import { encodeBc7 } from '../../kernels/bc7.ts';
import type { GlbOptions } from './descriptor.ts';
import { flattenForLoader } from './loader-meshes.ts';

/** Unity's own default. The loader makes no mipmaps, so a larger texture only shimmers more. */
const MOST_SIDE = 2048;

type Purpose = 'color' | 'color and alpha' | 'numbers';

/** Back faces are added after simplifying, and count too. */
async function flatModel(source: ModelSource, context: ReadContext): Promise<Model> {
  const merged = await mergedModel(source, context);
  const most = source.reduction?.maxTriangles;
  for (let target = most; ; ) {
    const simplified = await withinTriangles(merged, target, context);
    const flat = context.stage('transform', () => flattenForLoader(simplified));
    if (most === undefined || triangleCountOf(flat) <= most) return flat;
    target = Math.floor((triangleCountOf(simplified) * most) / triangleCountOf(flat));
  }
}

async function gpuImage(
  image: ImageSource,
  purpose: Purpose,
  side: number,
  format: GlbOptions['textures'],
  context: ReadContext,
): Promise<EncodedImage | null> {
  const decoded = await pixelsOf(image, context, side);
  if (!decoded) return null;
  if (purpose !== 'color and alpha') makeOpaque(decoded);
  // BC7 needs whole blocks, and the loader refuses a height of 1.
  const [width, height] = [decoded.width, decoded.height].map((length) => Math.max(4, length - (length % 4)));
  const fitted = await resized(decoded, width, height);
  const bytes = format === 'bc7' ? context.stage('encode', () => encodeBc7(fitted)) : fitted.pixels;
  const texels = { width, height, format: format === 'bc7' ? 'BC7' : 'RGBA8', linear: purpose === 'numbers' } as const;
  return { name: posix.parse(withForwardSlashes(image.names[0] ?? '')).name, format: 'raw', bytes, texels };
}

/** The loader hands factors to Unity as they stand, and Unity takes a material's colours for sRGB. */
const asUnityColor = (linear: number[]): Vec3 =>
  [0, 1, 2].map((channel) => linearToSrgb(Math.min(linear[channel], 1))) as Vec3;

export async function loaderContent(
  source: ModelSource,
  options: GlbOptions,
  context: ReadContext,
): Promise<{ model: Model; images: EncodedImages }> {
  const model = await flatModel(source, context);
  const side = source.reduction?.maxTexture ?? MOST_SIDE;
  const images = new Map<ImageSource, EncodedImage>();
  const versions: { of: ImageSource; purpose: Purpose; image: ImageSource }[] = [];

  /** It reads every map at the base colour's UVs, which have been worked out. */
  async function loaded(
    use: TextureUse | undefined,
    base: TextureUse | undefined,
    purpose: Purpose,
  ): Promise<TextureUse | undefined> {
    if (!use || use.uvSet !== (base?.uvSet ?? 0) || String(use.uvTransform) !== String(base?.uvTransform))
      return undefined;
    let image = versions.find((version) => version.of === use.image && version.purpose === purpose)?.image;
    if (!image) {
      image = { names: use.image.names };
      versions.push({ of: use.image, purpose, image });
      const encoded = await gpuImage(use.image, purpose, side, options.textures, context);
      if (encoded) images.set(image, encoded);
    }
    return images.has(image) ? { image, uvSet: 0, wrap: use.wrap, pixelated: use.pixelated } : undefined;
  }

  const hasAlpha = new Set(
    model.materials.flatMap(({ alphaMode, texture }) => (alphaMode === 'opaque' ? [] : [texture?.image])),
  );
  const materials: Material[] = [];
  for (const material of model.materials) {
    const { name, alphaMode, alphaCutoff = 0.5, unlit, normal, emission, metallicRoughness, texture: base } = material;
    const texture = await loaded(base, base, hasAlpha.has(base?.image) ? 'color and alpha' : 'color');
    const { color } = texture ? material : withoutTexture(material);
    const bumps = unlit ? undefined : await loaded(normal?.texture, base, 'numbers');
    const glow = unlit ? undefined : await loaded(emission?.texture, base, 'color');
    materials.push({
      name,
      // An alpha below 1 makes the loader blend, whatever the mode.
      color: [...asUnityColor(color), alphaMode === 'blend' ? color[3] : 1],
      texture,
      alphaMode,
      alphaCutoff: alphaCutoff / (color[3] || Number.MIN_VALUE),
      unlit,
      cullsBack: true,
      normal: bumps && { texture: bumps, scale: normal?.scale ?? 1 },
      emission:
        emission && (glow || !emission.texture) ? { color: asUnityColor(emission.color), texture: glow } : undefined,
      // It would put glTF's channels of metal and roughness where Unity's shaders expect others.
      metallicRoughness: metallicRoughness?.texture ? undefined : metallicRoughness,
    });
  }
  return { model: { ...model, materials }, images };
}
