import type { TextureUse } from '../../../data/model/model.ts';
import { BLACK, colorIn, culling, type Look, normalIn } from '../../../data/model/shader-values.ts';
import type { Band, Step } from '../../../data/model/shading.ts';
import type { SavedValues } from '../values.ts';
import { emissionFrom, type Paint, present } from './common.ts';

/** UTS's two shades, which Poiyomi's shade map mode takes over. `steps` names each one's step and feather. */
export function shadeBands(
  values: SavedValues,
  steps = ['_BaseColor_Step', '_BaseShade_Feather', '_ShadeColor_Step', '_1st2nd_Shades_Feather'],
): Band<TextureUse>[] {
  const first = values.isOn('_Use_BaseAs1st') ? values.texture('_MainTex') : values.texture('_1st_ShadeMap');
  const second = values.isOn('_Use_1stAs2nd') ? first : values.texture('_2nd_ShadeMap');
  return [first, second].map((texture, index) => {
    const [red, green, blue] = colorIn(values, index === 0 ? '_1st_ShadeColor' : '_2nd_ShadeColor');
    const step = values.number(steps[index * 2], index === 0 ? 0.5 : 0);
    return {
      color: [red, green, blue, 1],
      texture,
      use: 'alone',
      edge: [step - values.number(steps[index * 2 + 1]), step],
    };
  });
}

export function utsRim(values: SavedValues): Paint {
  const inside = values.number('_RimLight_InsideMask');
  return {
    kind: 'layer',
    blend: 'add',
    color: colorIn(values, '_RimLightColor'),
    mask: {
      texture: values.texture('_Set_RimLightMask'),
      channel: 1,
      offset: values.number('_Tweak_RimLightMaskLevel'),
    },
    byLight: values.number('_LightDirection_MaskOn'),
    rim: {
      power: 2 ** (3 - 3 * values.number('_RimLight_Power', 0.1)),
      edge: [inside, values.isOn('_RimLight_FeatherOff') ? inside : 1],
    },
  };
}

/** Where the shader's name is not known, a mask or a mode that is set tells. */
function alphaModeOf(values: SavedValues): Look['alphaMode'] {
  const { name = '' } = values.shader;
  const mode = values.number('_ClippingMode');
  if (/TransClipping/.test(name) || mode === 2) return 'blend';
  if (/Clipping/.test(name) || mode === 1) return 'mask';
  if (name || values.has('_ClippingMode')) return 'opaque';
  return values.isOn('_IsBaseMapAlphaAsClippingMask') || values.textureGuid('_ClippingMask') ? 'mask' : 'opaque';
}

function clippingOf(values: SavedValues, base: TextureUse | undefined, alphaMode: Look['alphaMode']): Step<TextureUse> {
  const source = values.isOn('_IsBaseMapAlphaAsClippingMask')
    ? { texture: base, channel: 3 }
    : { texture: values.texture('_ClippingMask') };
  const isInverse = values.isOn('_Inverse_Clipping');
  const level = values.number(alphaMode === 'blend' ? '_Tweak_transparency' : '_Clipping_Level');
  return {
    kind: 'alpha',
    mode: 'replace',
    mask: { ...source, scale: isInverse ? -1 : 1, offset: level + Number(isInverse) },
  };
}

/** Unity-Chan Toon Shader 2, and the Unity Toon Shader that grew from it. */
export function utsLook(values: SavedValues): Look {
  const texture = values.texture('_MainTex') ?? values.texture('_BaseMap');
  const alphaMode = alphaModeOf(values);
  const isGraded = values.shader.name?.includes('ShadingGradeMap') || values.number('_utsTechnique') === 1;
  const steps = isGraded
    ? ['1st', '2nd'].flatMap((nth) => [`_${nth}_ShadeColor_Step`, `_${nth}_ShadeColor_Feather`])
    : undefined;
  const shadeMap = values.texture(isGraded ? '_ShadingGradeMap' : '_Set_1st_ShadePosition');
  const [red, green, blue] = colorIn(values, '_BaseColor');
  const [glowRed, glowGreen, glowBlue] = values.vector('_Emissive_Color', BLACK);
  const glow: Paint = {
    kind: 'layer',
    blend: 'add',
    color: [glowRed, glowGreen, glowBlue, 1],
    texture: values.texture('_Emissive_Tex'),
  };
  const matcap = values.isOn('_MatCap') && values.lookUp('_MatCap_Sampler');
  const width = /NoOutline|ToonColor/.test(values.shader.name ?? '') ? 0 : values.number('_Outline_Width') / 1000;
  return {
    color: [red, green, blue, 1],
    texture,
    vertexColors: 'ignored',
    alphaMode,
    ...culling(values.number('_CullMode', 2)),
    normal: values.isOn('_Is_NormalMapToBase')
      ? normalIn(values.texture('_NormalMap'), values.number('_BumpScale', 1))
      : undefined,
    emission: emissionFrom(glow, texture),
    shading: {
      paint: alphaMode === 'opaque' ? [] : [clippingOf(values, texture, alphaMode)],
      light: {
        kind: 'toon',
        bands: shadeBands(values, steps),
        strength: {},
        occlusion: shadeMap && { texture: shadeMap },
      },
      finish: present<Paint>(
        values.isOn('_RimLight') && utsRim(values),
        matcap && {
          kind: 'layer',
          blend: values.isOn('_Is_BlendAddToMatCap', true) ? 'add' : 'multiply',
          color: colorIn(values, '_MatCapColor'),
          texture: matcap,
          mapping: 'matcap',
          solid: true,
          mask: {
            texture: values.texture('_Set_MatcapMask'),
            channel: 1,
            offset: values.number('_Tweak_MatcapMaskLevel'),
          },
        },
        glow,
      ),
      outline:
        width > 0
          ? {
              width: { texture: values.texture('_Outline_Sampler'), scale: width },
              color: colorIn(values, '_Outline_Color', [0.5, 0.5, 0.5, 1]),
              texture: values.isOn('_Is_OutlineTex') ? values.texture('_OutlineTex') : undefined,
              bySurface: values.number('_Is_BlendBaseColor'),
            }
          : undefined,
    },
    undrawn: present(
      values.vector('_HighColor', BLACK).slice(0, 3).some(Boolean) && 'highlights',
      values.isOn('_AngelRing') && 'angel rings',
      values.shader.name?.includes('StencilOut') && 'stencil masks',
    ),
  };
}
