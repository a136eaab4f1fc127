import type { GLTF } from '@gltf-transform/core';
import { asMToon, isToon } from '../../data/model/as-mtoon.ts';
import type { Material, TextureUse } from '../../data/model/model.ts';
import type { MToon } from '../../data/model/mtoon.ts';
import type { GlbBuilder } from './builder.ts';
import { MTOON, mtoonExtension, toonMapsOf } from './mtoon.ts';
import { type EncodedImages, RAW_TEXELS, TextureList, WEBP } from './textures.ts';

const UNLIT = 'KHR_materials_unlit';
const EMISSIVE_STRENGTH = 'KHR_materials_emissive_strength';
const MATTE = { metallic: 0, roughness: 0.9 };

const fraction = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

/** MToon takes no vertex colours, so a toon material that shows them is written as unlit. */
const toonOf = (material: Material): MToon | undefined =>
  material.vertexColors === 'linear' ? undefined : asMToon(material);

/** The textures that a GLB can hold as they are. */
export function mapsOf(material: Material): (TextureUse | undefined)[] {
  const toon = toonOf(material);
  return [...coreMapsOf(material), ...(toon ? toonMapsOf(toon) : [])];
}

function coreMapsOf({ texture, normal, emission, metallicRoughness, occlusion }: Material): (TextureUse | undefined)[] {
  return [
    texture,
    normal?.texture,
    emission?.texture,
    metallicRoughness?.packing === 'unity' ? undefined : metallicRoughness?.texture,
    occlusion?.channel === 0 ? occlusion.texture : undefined,
  ];
}

function materialOf(material: Material, textures: TextureList): GLTF.IMaterial {
  const {
    name,
    color,
    texture,
    alphaCutoff,
    cullsBack,
    normal,
    emission,
    occlusion,
    metallicRoughness,
    specularGlossiness,
  } = material;
  const [baseColorTexture, normalTexture, emissiveTexture, metallicRoughnessTexture, occlusionTexture] = coreMapsOf(
    material,
  ).map((use) => textures.infoOf(use, texture));
  const alphaMode = material.alphaMode === 'unstated' ? 'opaque' : material.alphaMode;
  // Factors that were meant to be multiplied by a map would, alone, make it all metal or all aglow.
  const surface = metallicRoughness?.texture && !metallicRoughnessTexture ? undefined : metallicRoughness;
  const glossy = specularGlossiness &&
    !specularGlossiness.texture && { metallic: 0, roughness: 1 - specularGlossiness.glossiness };
  const { metallic, roughness } = surface || glossy || MATTE;
  const glow = emission && (emissiveTexture || !emission.texture) ? emission.color : [0, 0, 0];
  const strength = Math.max(1, ...glow.filter(Number.isFinite));
  const toon = toonOf(material);
  const unlit = !toon && (material.unlit || isToon(material));
  const extensions = {
    ...(toon && { [MTOON]: mtoonExtension(toon, material, textures) }),
    ...(unlit ? { [UNLIT]: {} } : strength > 1 && { [EMISSIVE_STRENGTH]: { emissiveStrength: strength } }),
  };
  for (const extension of Object.keys(extensions)) textures.extensions.add(extension);
  return {
    name,
    pbrMetallicRoughness: {
      baseColorFactor: color.map(fraction),
      baseColorTexture,
      metallicFactor: fraction(metallic),
      roughnessFactor: fraction(roughness),
      metallicRoughnessTexture,
    },
    normalTexture: normalTexture && { ...normalTexture, scale: normal?.scale },
    occlusionTexture: occlusionTexture && { ...occlusionTexture, strength: fraction(occlusion?.strength ?? 1) },
    emissiveTexture,
    emissiveFactor: glow.some((value) => value > 0) ? glow.map((value) => fraction(value / strength)) : undefined,
    alphaMode: alphaMode.toUpperCase() as GLTF.MaterialAlphaMode,
    alphaCutoff: alphaMode === 'mask' && alphaCutoff !== undefined ? fraction(alphaCutoff) : undefined,
    doubleSided: !cullsBack,
    extensions: Object.keys(extensions).length > 0 ? extensions : undefined,
  };
}

/** A map whose image is not among `encoded` is left out. */
export function addMaterials(glb: GlbBuilder, materials: Material[], encoded: EncodedImages): Partial<GLTF.IGLTF> {
  const textures = new TextureList(glb, encoded);
  const list = materials.map((material) => materialOf(material, textures));
  const extensionsUsed = [...textures.extensions];
  return {
    materials: list,
    ...textures.lists,
    extensionsUsed,
    extensionsRequired: extensionsUsed.filter((name) => name === RAW_TEXELS || name === WEBP),
  };
}
