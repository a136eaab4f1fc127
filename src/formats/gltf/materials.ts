import type { GLTF } from '@gltf-transform/core';
import type { Color, ImageSource, Material, TextureUse, Wrap } from '../../data/model/model.ts';
import type { BufferViews } from './buffers.ts';
import { entryOf, extensionOf, inlineBytes, nameOf, numbersOf, pathsOf } from './document.ts';
import { renderOrderOf } from './vrm.ts';

const WRAPS = new Map<unknown, Wrap>([
  [33071, 'clamp'],
  [33648, 'mirror'],
]);
const ALPHA_MODES = new Map<unknown, Material['alphaMode']>([
  ['OPAQUE', 'opaque'],
  ['MASK', 'mask'],
  ['BLEND', 'blend'],
]);
/** How much of clear glass is drawn, so that it neither hides what is behind it nor vanishes. */
const GLASS_ALPHA = 0.25;

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
}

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

/** Every texture reference in a material and its extensions, which all name them `...Texture`. */
function texturesIn(owner: object, depth = 3): GLTF.ITextureInfo[] {
  return Object.entries(owner).flatMap(([key, value]) => {
    if (typeof value !== 'object' || value === null || depth === 0 || key === 'extras') return [];
    return key.endsWith('Texture') ? [value] : texturesIn(value, depth - 1);
  });
}

export function readMaterials(views: BufferViews, isVrm: boolean): Material[] {
  const { json } = views;
  const images = new Map<number, ImageSource>();

  function readTexture(info: GLTF.ITextureInfo | undefined): TextureUse | undefined {
    // UniVRM writes -1 for none.
    if (!info || !(info.index >= 0)) return undefined;
    const texture = entryOf(json.textures, info.index, 'texture');
    const alternatives = Object.values(texture.extensions ?? {}) as { source?: number }[];
    // The plain source, where there is one, is the PNG or JPEG that an extension's image stands in for.
    const source = texture.source ?? alternatives.find((other) => other.source !== undefined)?.source;
    if (source === undefined) return undefined;
    const image = images.get(source) ?? readImage(views, entryOf(json.images, source, 'image'), source);
    images.set(source, image);
    const sampler = json.samplers?.[texture.sampler ?? -1];
    const transform = extensionOf<TextureTransform>(info, 'KHR_texture_transform');
    return {
      image,
      uvSet: (transform?.texCoord ?? info.texCoord) === 1 ? 1 : 0,
      uvTransform: transform && uvTransformOf(transform),
      wrap: [WRAPS.get(sampler?.wrapS) ?? 'repeat', WRAPS.get(sampler?.wrapT) ?? 'repeat'],
    };
  }

  return (json.materials ?? []).map((material, index): Material => {
    const glossy = extensionOf<SpecularGlossiness>(material, 'KHR_materials_pbrSpecularGlossiness');
    const factor = glossy?.diffuseFactor ?? material.pbrMetallicRoughness?.baseColorFactor;
    let color = numbersOf<Color>(factor, [1, 1, 1, 1], "a material's colour");
    let texture = readTexture(glossy?.diffuseTexture ?? material.pbrMetallicRoughness?.baseColorTexture);
    // Toon models are often made unlit by moving their colour to the emission.
    if (Math.max(color[0], color[1], color[2]) === 0 && material.emissiveFactor) {
      color = [...numbersOf<[number, number, number]>(material.emissiveFactor, [0, 0, 0], 'an emission'), color[3]];
      texture = readTexture(material.emissiveTexture) ?? texture;
    }
    // glTF's default is opaque, but exporters leave the mode off hair, and VRM 0.x keeps it among shader properties.
    let alphaMode = ALPHA_MODES.get(material.alphaMode) ?? 'unstated';
    const glass = extensionOf<{ transmissionFactor?: number; transmissionTexture?: unknown }>(
      material,
      'KHR_materials_transmission',
    );
    if (glass && !glass.transmissionTexture && Number(glass.transmissionFactor) > 0.5) {
      color = [color[0], color[1], color[2], color[3] * GLASS_ALPHA];
      alphaMode = 'blend';
    }
    return {
      name: nameOf(material, `Material ${index}`),
      color,
      alphaMode,
      alphaCutoff: alphaMode === 'mask' && Number.isFinite(material.alphaCutoff) ? material.alphaCutoff : undefined,
      texture,
      otherImages: texturesIn(material).flatMap((info) => readTexture(info)?.image ?? []),
      // MToon takes no vertex colours, and VRM models use them as masks.
      vertexColors: isVrm ? 'ignored' : 'linear',
      renderOrder: renderOrderOf(json, index),
    };
  });
}
