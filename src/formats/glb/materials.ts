import type { GLTF } from '@gltf-transform/core';
import { cached } from '../../core/cached.ts';
import type { ImageSource, Material, TextureUse } from '../../data/model/model.ts';
import type { GlbBuilder } from './builder.ts';

const WRAP = { repeat: 10497, clamp: 33071, mirror: 33648 } as const;
const UNLIT = 'KHR_materials_unlit';
const ROUGHNESS = 0.9;

/** An image in one of the two formats that glTF takes. */
export interface EncodedImage {
  name: string;
  format: 'png' | 'jpeg';
  bytes: Uint8Array;
}

export type EncodedImages = ReadonlyMap<ImageSource, EncodedImage>;

type MaterialLists = Required<Pick<GLTF.IGLTF, 'materials' | 'textures' | 'images' | 'samplers' | 'extensionsUsed'>>;

const fraction = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

/** A material whose image is not among `encoded` has just its colour. */
export function addMaterials(glb: GlbBuilder, materials: Material[], encoded: EncodedImages): MaterialLists {
  const lists: MaterialLists = { materials: [], textures: [], images: [], samplers: [], extensionsUsed: [] };
  const sources = new Map<EncodedImage, number>();
  const textures = new Map<string, number>();

  const addTexture = (image: EncodedImage, { wrap }: TextureUse): number => {
    const source = cached(sources, image, () => {
      const bufferView = glb.addView(image.bytes);
      return lists.images.push({ name: image.name, mimeType: `image/${image.format}`, bufferView }) - 1;
    });
    return cached(textures, `${source} ${wrap}`, () => {
      const sampler = lists.samplers.push({ wrapS: WRAP[wrap[0]], wrapT: WRAP[wrap[1]] }) - 1;
      return lists.textures.push({ source, sampler }) - 1;
    });
  };

  for (const material of materials) {
    const { name, color, texture, alphaCutoff, unlit, cullsBack } = material;
    const image = texture && encoded.get(texture.image);
    const alphaMode = material.alphaMode === 'unstated' ? 'opaque' : material.alphaMode;
    lists.materials.push({
      name,
      pbrMetallicRoughness: {
        baseColorFactor: color.map(fraction),
        baseColorTexture: image && { index: addTexture(image, texture) },
        metallicFactor: 0,
        roughnessFactor: ROUGHNESS,
      },
      alphaMode: alphaMode.toUpperCase() as GLTF.MaterialAlphaMode,
      alphaCutoff: alphaMode === 'mask' && alphaCutoff !== undefined ? fraction(alphaCutoff) : undefined,
      doubleSided: !cullsBack,
      extensions: unlit ? { [UNLIT]: {} } : undefined,
    });
    if (unlit) lists.extensionsUsed = [UNLIT];
  }
  return lists;
}
