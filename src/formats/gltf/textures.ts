import type { GLTF } from '@gltf-transform/core';
import { cached } from '../../core/cached.ts';
import type { ImageSource, TextureUse, Wrap } from '../../data/model/model.ts';
import type { BufferViews } from './buffers.ts';
import { entryOf, extensionOf, inlineBytes, nameOf, numbersOf, pathsOf } from './document.ts';

const WRAPS = new Map<unknown, Wrap>([
  [33071, 'clamp'],
  [33648, 'mirror'],
]);
const NEAREST = 9728;

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

export type TextureReader = (info: GLTF.ITextureInfo | undefined) => TextureUse | undefined;

function readImage(views: BufferViews, image: GLTF.IImage, index: number): ImageSource {
  const { uri, bufferView } = image;
  const bytes = uri ? inlineBytes(uri) : views.bytesOf(bufferView);
  return bytes ? { names: [nameOf(image, `image ${index}`)], bytes } : { names: pathsOf(uri ?? '') };
}

/** KHR_texture_transform, for UVs whose origin has moved to the bottom left. */
function uvTransformOf(transform: TextureTransform): TextureUse['uvTransform'] {
  const [left, top] = numbersOf(transform.offset, [0, 0], "a texture's offset");
  const [wide, high] = numbersOf(transform.scale, [1, 1], "a texture's scale");
  const angle = Number(transform.rotation) || 0;
  if (left === 0 && top === 0 && wide === 1 && high === 1 && angle === 0) return undefined;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [wide * cos, wide * sin, -high * sin, high * cos, left + high * sin, 1 - top - high * cos];
}

/** Textures that share an image share its `ImageSource`. */
export function textureReader(views: BufferViews): TextureReader {
  const { json } = views;
  const images = new Map<number, ImageSource>();
  return (info) => {
    // UniVRM writes -1 for none.
    if (!info || !(info.index >= 0)) return undefined;
    const texture = entryOf(json.textures, info.index, 'texture');
    const alternatives = Object.values(texture.extensions ?? {}) as { source?: number }[];
    // The plain source, where there is one, is the PNG or JPEG that an extension's image stands in for.
    const source = texture.source ?? alternatives.find((other) => other.source !== undefined)?.source;
    if (source === undefined) return undefined;
    const image = cached(images, source, () => readImage(views, entryOf(json.images, source, 'image'), source));
    const sampler = json.samplers?.[texture.sampler ?? -1];
    const transform = extensionOf<TextureTransform>(info, 'KHR_texture_transform');
    return {
      image,
      uvSet: (transform?.texCoord ?? info.texCoord) === 1 ? 1 : 0,
      uvTransform: transform && uvTransformOf(transform),
      wrap: [WRAPS.get(sampler?.wrapS) ?? 'repeat', WRAPS.get(sampler?.wrapT) ?? 'repeat'],
      ...(sampler?.magFilter === NEAREST && { pixelated: true }),
    };
  };
}
