import type { GLTF } from '@gltf-transform/core';
import { AssetError } from '../../core/errors.ts';

/** Material extensions that pictures leave out: each one's name in a warning, and the factor that switches it on. */
const UNDRAWN: Record<string, [feature: string, factor: string]> = {
  KHR_materials_anisotropy: ['anisotropy', 'anisotropyStrength'],
  KHR_materials_clearcoat: ['clear coat', 'clearcoatFactor'],
  KHR_materials_diffuse_transmission: ['diffuse transmission', 'diffuseTransmissionFactor'],
  KHR_materials_dispersion: ['dispersion', 'dispersion'],
  KHR_materials_iridescence: ['iridescence', 'iridescenceFactor'],
  KHR_materials_sheen: ['sheen', 'sheenColorFactor'],
  KHR_materials_specular: ['specular maps', 'specularColorTexture'],
  KHR_materials_transmission: ['transmission maps', 'transmissionTexture'],
  KHR_materials_volume: ['refraction', 'thicknessFactor'],
};

/** Those that are read, or that change nothing in a still model. An image that we cannot decode gets its own warning. */
const KNOWN = [
  /^(VRM|VRMC_.*)$/,
  /^KHR_materials_(unlit|pbrSpecularGlossiness|emissive_strength|ior|variants)$/,
  /^(KHR_draco_mesh_compression|(EXT|KHR)_meshopt_compression|KHR_mesh_quantization|EXT_mesh_gpu_instancing)$/,
  /^(KHR_texture_(transform|basisu)|EXT_texture_(webp|avif)|MSFT_texture_dds)$/,
  /^KHR_(node_visibility|lights_punctual|animation_pointer|xmp_json_ld)$/,
];

export function checkRequiredExtensions({ extensionsRequired = [] }: GLTF.IGLTF): void {
  const unknown = extensionsRequired.filter(
    (name) => !Object.hasOwn(UNDRAWN, name) && !KNOWN.some((known) => known.test(name)),
  );
  if (unknown.length === 0) return;
  throw new AssetError(
    'unsupported-extension',
    `It requires ${unknown.slice(0, 5).join(', ')}, which vrkiln does not read. Export it without that extension.`,
  );
}

export function undrawnExtensions({ extensions = {} }: GLTF.IMaterial): string[] {
  return Object.entries(UNDRAWN).flatMap(([name, [feature, factor]]) =>
    [(extensions[name] as Record<string, unknown> | undefined)?.[factor]].flat().some(Boolean) ? [feature] : [],
  );
}
