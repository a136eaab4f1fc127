import type { GLTF } from '@gltf-transform/core';
import { mat2d } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import type { ImageSource, TextureUse } from '../../data/model/model.ts';
import type { GlbBuilder } from './builder.ts';

const WRAP = { repeat: 10497, clamp: 33071, mirror: 33648 } as const;
const NEAREST = 9728;
const TRANSFORM = 'KHR_texture_transform';
/** How vrchat-glb-loader is told of texels that are ready for the GPU. */
export const RAW_TEXELS = 'EXT_voyage_exporter';
export const WEBP = 'EXT_texture_webp';
/** Between UVs that count v from the bottom and glTF's, either way. */
const FLIP = [1, 0, 0, -1, 0, 1];

export interface EncodedImage {
  name: string;
  format: 'png' | 'jpeg' | 'webp' | 'raw';
  bytes: Uint8Array;
  texels?: { width: number; height: number; format: 'BC7' | 'RGBA8'; linear: boolean };
}

export type EncodedImages = ReadonlyMap<ImageSource, EncodedImage>;

function transformExtension(matrix: ArrayLike<number>): object | undefined {
  const [a, b, c, d, e, f] = mat2d.multiply([], FLIP, mat2d.multiply([], Array.from(matrix), FLIP));
  if (mat2d.equals([a, b, c, d, e, f], mat2d.create())) return undefined;
  const rotation = Math.atan2(-b, a);
  return { offset: [e, f], rotation, scale: [Math.hypot(a, b), c * Math.sin(rotation) + d * Math.cos(rotation)] };
}

/**
 * The first UV set is written as the base colour reads it. This is how another map must then read the sets,
 * or undefined if its own is lost.
 */
function mappingOf(use: TextureUse, base: TextureUse | undefined): { texCoord?: 1; transform?: object } | undefined {
  const own = use.uvTransform ?? mat2d.create();
  if (use.uvSet !== (base?.uvSet ?? 0))
    return use.uvSet === 1 ? { texCoord: 1, transform: transformExtension(own) } : undefined;
  if (use === base) return {};
  const undone = mat2d.invert([], base?.uvTransform ?? mat2d.create());
  return undone ? { transform: transformExtension(mat2d.multiply([], own, undone)) } : undefined;
}

/** A GLB's textures, each with its image and sampler, added as materials ask for them. */
export class TextureList {
  readonly lists: Required<Pick<GLTF.IGLTF, 'textures' | 'images' | 'samplers'>> = {
    textures: [],
    images: [],
    samplers: [],
  };
  readonly extensions = new Set<string>();
  readonly #sources = new Map<EncodedImage, number>();
  readonly #textures = new Map<string, number>();

  constructor(
    private readonly glb: GlbBuilder,
    private readonly encoded: EncodedImages,
  ) {}

  /** Undefined for an image that is not among the encoded ones. */
  infoOf(use: TextureUse | undefined, base: TextureUse | undefined): GLTF.ITextureInfo | undefined {
    const image = use && this.encoded.get(use.image);
    const mapping = image && mappingOf(use, base);
    if (!mapping) return undefined;
    const { texCoord, transform } = mapping;
    if (transform) this.extensions.add(TRANSFORM);
    return { index: this.#add(image, use), texCoord, extensions: transform && { [TRANSFORM]: transform } };
  }

  #add(image: EncodedImage, { wrap, pixelated }: TextureUse): number {
    const { images, samplers, textures } = this.lists;
    const source = cached(this.#sources, image, () => {
      const { name, format, bytes, texels } = image;
      if (texels) this.extensions.add(RAW_TEXELS);
      const extensions = texels && { [RAW_TEXELS]: texels };
      return (
        images.push({
          name,
          mimeType: `image/${format}`,
          bufferView: this.glb.addView(bytes),
          extensions,
        } as GLTF.IImage) - 1
      );
    });
    return cached(this.#textures, `${source} ${wrap} ${pixelated}`, () => {
      const sampler =
        samplers.push({ wrapS: WRAP[wrap[0]], wrapT: WRAP[wrap[1]], magFilter: pixelated ? NEAREST : undefined }) - 1;
      if (image.format !== 'webp') return textures.push({ source, sampler }) - 1;
      this.extensions.add(WEBP);
      return textures.push({ sampler, extensions: { [WEBP]: { source } } }) - 1;
    });
  }
}
