import type { GLTF } from '@gltf-transform/core';
import type { Vec3 } from '../../core/geometry.ts';
import { linearColor } from '../../data/model/color.ts';
import type { Color, Material, TextureUse } from '../../data/model/model.ts';
import { emissionOf, normalIn, scaled } from '../../data/model/shader-values.ts';
import type { BufferViews } from './buffers.ts';
import { extensionOf, nameOf, numberOr, numbersOf } from './document.ts';
import { undrawnExtensions } from './extensions.ts';
import { type TextureReader, textureReader } from './textures.ts';
import { uniVrmVersion, withVrmShading } from './vrm-materials.ts';

const ALPHA_MODES = new Map<unknown, Material['alphaMode']>([
  ['MASK', 'mask'],
  ['BLEND', 'blend'],
]);
/** UniVRM wrote base colours and emission as sRGB before these versions. */
const LINEAR_SINCE = { color: 54, emission: 107 };

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
  specularFactor?: number[];
  glossinessFactor?: number;
  specularGlossinessTexture?: GLTF.ITextureInfo;
}

/** Every texture reference in a material and its extensions, which all name them `...Texture`. */
function texturesIn(owner: object, depth = 3): GLTF.ITextureInfo[] {
  return Object.entries(owner).flatMap(([key, value]) => {
    if (typeof value !== 'object' || value === null || depth === 0 || key === 'extras') return [];
    return key.endsWith('Texture') ? [value] : texturesIn(value, depth - 1);
  });
}

const fromSrgb = ([red, green, blue, alpha]: Color): Color => linearColor([red, green, blue], alpha);

/** The maps and factors that only a lit material has. */
function litParts(
  material: GLTF.IMaterial,
  glossy: SpecularGlossiness | undefined,
  readTexture: TextureReader,
): Partial<Material> {
  const { pbrMetallicRoughness: metal, normalTexture, occlusionTexture } = material;
  const readNumbers = (info: GLTF.ITextureInfo | undefined): TextureUse | undefined => {
    const use = readTexture(info);
    return use && { ...use, linear: true };
  };
  const occlusion = readNumbers(occlusionTexture);
  const glass = extensionOf<{ transmissionFactor?: number; transmissionTexture?: unknown }>(
    material,
    'KHR_materials_transmission',
  );
  return {
    normal: normalIn(readTexture(normalTexture), numberOr(normalTexture?.scale, 1)),
    occlusion: occlusion && { texture: occlusion, channel: 0, strength: numberOr(occlusionTexture?.strength, 1) },
    metallicRoughness: glossy
      ? undefined
      : {
          metallic: numberOr(metal?.metallicFactor, 1),
          roughness: numberOr(metal?.roughnessFactor, 1),
          texture: readNumbers(metal?.metallicRoughnessTexture),
        },
    specularGlossiness: glossy && {
      specular: numbersOf<Vec3>(glossy.specularFactor, [1, 1, 1], "a material's specular colour"),
      glossiness: numberOr(glossy.glossinessFactor, 1),
      texture: readTexture(glossy.specularGlossinessTexture),
    },
    transmission: glass && !glass.transmissionTexture ? numberOr(glass.transmissionFactor, 0) : undefined,
    undrawn: undrawnExtensions(material),
  };
}

function readEmission(material: GLTF.IMaterial, isSrgb: boolean, readTexture: TextureReader): Material['emission'] {
  const factor: Color = [...numbersOf<Vec3>(material.emissiveFactor, [0, 0, 0], 'an emission'), 1];
  const strength =
    extensionOf<{ emissiveStrength?: number }>(material, 'KHR_materials_emissive_strength')?.emissiveStrength ??
    extensionOf<{ emissiveMultiplier?: number }>(material, 'VRMC_materials_hdr_emissiveMultiplier')?.emissiveMultiplier;
  return emissionOf(
    scaled(isSrgb ? fromSrgb(factor) : factor, numberOr(strength, 1)),
    readTexture(material.emissiveTexture),
  );
}

export function readMaterials(views: BufferViews): Material[] {
  const { json } = views;
  const readTexture = textureReader(views);
  const version = uniVrmVersion(json);
  return (json.materials ?? []).map((material, index) => {
    const unlit = extensionOf(material, 'KHR_materials_unlit') !== undefined;
    const isLit = !unlit || extensionOf(material, 'VRMC_materials_mtoon') !== undefined;
    const glossy = extensionOf<SpecularGlossiness>(material, 'KHR_materials_pbrSpecularGlossiness');
    const { baseColorFactor, baseColorTexture } = material.pbrMetallicRoughness ?? {};
    const color = numbersOf<Color>(
      glossy ? glossy.diffuseFactor : baseColorFactor,
      [1, 1, 1, 1],
      "a material's colour",
    );
    const alphaMode = ALPHA_MODES.get(material.alphaMode) ?? 'opaque';
    const plain: Material = {
      name: nameOf(material, `Material ${index}`),
      color: version < LINEAR_SINCE.color ? fromSrgb(color) : color,
      texture: readTexture(glossy ? glossy.diffuseTexture : baseColorTexture),
      // UniVRM's lit materials are Unity's Standard, which takes no vertex colours.
      vertexColors: extensionOf(json, 'VRM') && !unlit ? 'ignored' : 'linear',
      alphaMode,
      alphaCutoff: alphaMode === 'mask' ? numberOr(material.alphaCutoff, 0.5) : undefined,
      cullsBack: material.doubleSided !== true,
      unlit: unlit || undefined,
      emission: isLit ? readEmission(material, version < LINEAR_SINCE.emission, readTexture) : undefined,
      ...(isLit && litParts(material, glossy, readTexture)),
      otherImages: texturesIn(material).flatMap((info) => readTexture(info)?.image ?? []),
    };
    return withVrmShading(plain, json, index, readTexture);
  });
}
