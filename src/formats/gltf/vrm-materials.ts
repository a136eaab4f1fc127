import type { GLTF } from '@gltf-transform/core';
import type { Vec3 } from '../../core/geometry.ts';
import type { Color, Material } from '../../data/model/model.ts';
import { mtoon0Look, mtoonShading } from '../../data/model/mtoon.ts';
import { colorIn, type ShaderValues } from '../../data/model/shader-values.ts';
import { extensionOf, numberOr, numbersOf } from './document.ts';
import type { TextureReader } from './textures.ts';

const TRANSPARENT_QUEUE = 3000;
const QUEUE_WITH_DEPTH = 2501;
const OUTLINE_MODES: unknown[] = ['none', 'worldCoordinates', 'screenCoordinates'];

/** A Unity material, as VRM 0.x keeps it beside the glTF one. */
interface SavedProperties {
  shader?: string;
  renderQueue?: number;
  floatProperties?: Record<string, number>;
  vectorProperties?: Record<string, number[]>;
  textureProperties?: Record<string, number>;
  keywordMap?: Record<string, boolean>;
}

interface Vrm0 {
  exporterVersion?: string;
  materialProperties?: SavedProperties[];
}

/** The minor version of the UniVRM that wrote a VRM 0.x. Infinity for any other file. */
export function uniVrmVersion(json: GLTF.IGLTF): number {
  const match = /^UniVRM-0\.(\d+)/.exec(String(extensionOf<Vrm0>(json, 'VRM')?.exporterVersion));
  return match ? Number(match[1]) : Infinity;
}

/** Programs other than UniVRM leave some values to the glTF material, which is `plain`. */
function valuesOf(saved: SavedProperties, plain: Material, readTexture: TextureReader): ShaderValues {
  const { vectorProperties: vectors, textureProperties: textures } = saved;
  const floats: SavedProperties['floatProperties'] = {
    _CullMode: plain.cullsBack ? 2 : 0,
    ...(!saved.keywordMap && { _BlendMode: ['opaque', 'mask', 'blend'].indexOf(plain.alphaMode) }),
    ...saved.floatProperties,
  };
  const vector = (name: string, fallback: Color): Color =>
    fallback.map((value, at) => numberOr(vectors?.[name]?.[at], value)) as Color;
  return {
    has: (name) => name in floats || name in (vectors ?? {}),
    number: (name, fallback = 0) => numberOr(floats[name], fallback),
    vector,
    keyword: (name) => saved.keywordMap?.[name] === true,
    texture(name) {
      const use = readTexture({ index: textures?.[name] ?? -1 });
      if (!use) return name === '_MainTex' ? plain.texture : undefined;
      const [left, bottom, wide, high] = vector(name, [0, 0, 1, 1]);
      const isTiled = left !== 0 || bottom !== 0 || wide !== 1 || high !== 1;
      return { ...use, uvTransform: isTiled ? [wide, 0, 0, high, left, bottom] : undefined };
    },
  };
}

function withVrm0(plain: Material, saved: SavedProperties, readTexture: TextureReader): Material {
  const values = valuesOf(saved, plain, readTexture);
  const queue = numberOr(saved.renderQueue, 0);
  const images = Object.keys(saved.textureProperties ?? {}).flatMap((name) => values.texture(name)?.image ?? []);
  const common = {
    name: plain.name,
    otherImages: [...(plain.otherImages ?? []), ...images],
    renderOrder: queue > 0 ? queue - TRANSPARENT_QUEUE : undefined,
  };
  const color = values.has('_Color') ? colorIn(values, '_Color') : plain.color;
  if (saved.shader === 'VRM/MToon') return { ...mtoon0Look(values), ...common, color };
  const unlit = /^VRM\/Unlit(Cutout|Transparent)?.*?(ZWrite)?$/.exec(String(saved.shader));
  if (!unlit) return { ...plain, ...common };
  const alphaMode = unlit[1] === 'Cutout' ? 'mask' : unlit[1] ? 'blend' : 'opaque';
  return {
    ...common,
    color,
    texture: values.texture('_MainTex'),
    vertexColors: 'ignored',
    alphaMode,
    alphaCutoff: alphaMode === 'mask' ? values.number('_Cutoff', 0.5) : undefined,
    writesDepth: unlit[2] !== undefined,
    cullsBack: plain.cullsBack,
    unlit: true,
  };
}

function withMToon1(plain: Material, toon: Record<string, unknown>, readTexture: TextureReader): Material {
  const number = (name: string, fallback = 0): number => numberOr(toon[name], fallback);
  const color = (name: string, grey: number): Color => [
    ...numbersOf<Vec3>(toon[name] as number[] | undefined, [grey, grey, grey], `MToon's ${name}`),
    1,
  ];
  const infoOf = (name: string): (GLTF.ITextureInfo & { scale?: number }) | undefined =>
    toon[name] as GLTF.ITextureInfo;
  const shading = mtoonShading(
    {
      shadeColor: color('shadeColorFactor', 0),
      shadeTexture: readTexture(infoOf('shadeMultiplyTexture')),
      shift: number('shadingShiftFactor'),
      shiftTexture: readTexture(infoOf('shadingShiftTexture')),
      shiftScale: numberOr(infoOf('shadingShiftTexture')?.scale, 1),
      toony: number('shadingToonyFactor', 0.9),
      matcapColor: color('matcapFactor', 1),
      matcapTexture: readTexture(infoOf('matcapTexture')),
      rimColor: color('parametricRimColorFactor', 0),
      rimTexture: readTexture(infoOf('rimMultiplyTexture')),
      rimPower: number('parametricRimFresnelPowerFactor', 5),
      rimLift: number('parametricRimLiftFactor'),
      outlineMode: OUTLINE_MODES.indexOf(toon.outlineWidthMode),
      outlineWidth: number('outlineWidthFactor'),
      outlineWidthTexture: readTexture(infoOf('outlineWidthMultiplyTexture')),
      outlineColor: color('outlineColorFactor', 0),
      outlineLightingMix: number('outlineLightingMixFactor', 1),
    },
    plain.emission,
  );
  const writesDepth = toon.transparentWithZWrite === true;
  const renderOrder = number('renderQueueOffsetNumber') + (writesDepth ? QUEUE_WITH_DEPTH - TRANSPARENT_QUEUE : 0);
  // MToon takes no vertex colours, and its `unlit` is only for programs that do not know it.
  return {
    ...plain,
    shading,
    writesDepth,
    renderOrder,
    vertexColors: 'ignored',
    unlit: undefined,
    metallicRoughness: undefined,
  };
}

/** A glTF material with what VRM 0.x or 1.0 adds to it, or puts in its place. */
export function withVrmShading(plain: Material, json: GLTF.IGLTF, index: number, readTexture: TextureReader): Material {
  const toon = extensionOf<Record<string, unknown>>(json.materials?.[index], 'VRMC_materials_mtoon');
  if (toon) return withMToon1(plain, toon, readTexture);
  const saved = extensionOf<Vrm0>(json, 'VRM')?.materialProperties?.[index];
  return saved ? withVrm0(plain, saved, readTexture) : plain;
}
