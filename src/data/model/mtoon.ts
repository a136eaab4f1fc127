import type { Color } from './color.ts';
import type { Material, TextureUse } from './material.ts';
import {
  BLACK,
  colorIn,
  culling,
  emissionOf,
  glowIn,
  type Look,
  normalIn,
  readLike,
  type ShaderValues,
  WHITE,
} from './shader-values.ts';
import type { Layer, Outline, Shading } from './shading.ts';

/** The key light's share of the whole, for shaders that add an even ambient light to it. */
export const KEY_LIGHT = 0.72;

/** The terms of VRMC_materials_mtoon 1.0. Colours are linear. */
export interface MToon {
  shadeColor: Color;
  shadeTexture?: TextureUse;
  shift: number;
  shiftTexture?: TextureUse;
  shiftScale?: number;
  toony: number;
  matcapColor: Color;
  matcapTexture?: TextureUse;
  rimColor: Color;
  rimTexture?: TextureUse;
  rimPower: number;
  rimLift: number;
  /** 0 for none, 1 for a width in metres and 2 for one on the screen. */
  outlineMode: number;
  outlineWidth: number;
  outlineWidthTexture?: TextureUse;
  outlineColor: Color;
  outlineLightingMix: number;
}

const solid = ([red, green, blue]: Color): Color => [red, green, blue, 1];
const asNumbers = (texture: TextureUse | undefined): TextureUse | undefined => texture && { ...texture, linear: true };

export function mtoonShading(toon: MToon, emission: Material['emission']): Shading<TextureUse> {
  const { shift, toony, shiftScale = 1, matcapTexture, rimTexture } = toon;
  const added = (color: Color, rest: Partial<Layer<TextureUse>>): Layer<TextureUse> => ({
    kind: 'layer',
    blend: 'add',
    color: solid(color),
    solid: true,
    ...rest,
  });
  const outline: Outline<TextureUse> = {
    width: { texture: asNumbers(toon.outlineWidthTexture), channel: 1, scale: toon.outlineWidth },
    onScreen: toon.outlineMode === 2,
    color: solid(toon.outlineColor),
    bySurface: Math.max(...toon.outlineColor.slice(0, 3)) > 0 ? toon.outlineLightingMix : 0,
  };
  const band = {
    color: toon.shadeColor,
    texture: toon.shadeTexture,
    use: 'alone' as const,
    edge: [(toony - shift) / 2, 1 - (toony + shift) / 2] as [number, number],
  };
  return {
    light: {
      kind: 'toon',
      bands: [band],
      strength: { scale: KEY_LIGHT },
      shift: toon.shiftTexture && { texture: asNumbers(toon.shiftTexture), scale: shiftScale / 2 },
    },
    finish: [
      added(toon.rimColor, { texture: rimTexture, rim: { power: toon.rimPower, lift: toon.rimLift } }),
      ...(matcapTexture
        ? [added(toon.matcapColor, { texture: matcapTexture, mapping: 'matcap', filter: rimTexture })]
        : []),
      ...(emission ? [added([...emission.color, 1], { texture: emission.texture })] : []),
    ],
    outline: toon.outlineMode > 0 && toon.outlineWidth > 0 ? outline : undefined,
  };
}

/** By MToon's `_BlendMode`. */
const ALPHA_MODES = ['opaque', 'mask', 'blend', 'blend'] as const;
const WITH_DEPTH = 3;

/** MToon 0.x, brought to 1.0's terms as UniVRM migrates it. */
export function mtoon0Look(values: ShaderValues): Look {
  const texture = values.texture('_MainTex');
  const map = (name: string): TextureUse | undefined => readLike(values.texture(name), texture);
  const byKeyword = values.keyword('_ALPHABLEND_ON') ? 2 : Number(values.keyword('_ALPHATEST_ON'));
  const mode = values.number('_BlendMode', byKeyword);
  const alphaMode = ALPHA_MODES[mode] ?? 'opaque';
  // It is in shade below the first of these, and lit above the second.
  const shaded = values.number('_ShadeShift');
  const lit = 1 + (shaded - 1) * values.number('_ShadeToony', 0.9);
  const emission = emissionOf(glowIn(values, '_EmissionColor'), map('_EmissionMap'));
  const toon: MToon = {
    shadeColor: colorIn(values, '_ShadeColor', [0.97, 0.81, 0.86, 1]),
    shadeTexture: map('_ShadeTexture'),
    shift: -(lit + shaded) / 2,
    toony: 1 - (lit - shaded) / 2,
    matcapColor: WHITE,
    matcapTexture: values.texture('_SphereAdd'),
    rimColor: glowIn(values, '_RimColor'),
    rimTexture: map('_RimTexture'),
    rimPower: values.number('_RimFresnelPower', 1),
    rimLift: values.number('_RimLift'),
    outlineMode: values.number('_OutlineWidthMode'),
    outlineWidth: values.number('_OutlineWidth') / 100,
    outlineWidthTexture: map('_OutlineWidthTexture'),
    outlineColor: colorIn(values, '_OutlineColor', BLACK),
    outlineLightingMix: values.number('_OutlineColorMode') === 1 ? values.number('_OutlineLightingMix', 1) : 0,
  };
  return {
    color: colorIn(values, '_Color'),
    texture,
    vertexColors: 'ignored',
    alphaMode,
    alphaCutoff: alphaMode === 'mask' ? values.number('_Cutoff', 0.5) : undefined,
    writesDepth: alphaMode === 'blend' ? values.number('_ZWrite', Number(mode === WITH_DEPTH)) === 1 : undefined,
    ...culling(values.number('_CullMode', 2)),
    normal: normalIn(map('_BumpMap'), values.number('_BumpScale', 1)),
    emission,
    shading: mtoonShading(toon, emission),
  };
}
