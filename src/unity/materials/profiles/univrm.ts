import type { TextureUse } from '../../../data/model/model.ts';
import { mtoonShading } from '../../../data/model/mtoon.ts';
import {
  BLACK,
  colorIn,
  culling,
  emissionOf,
  type Look,
  normalIn,
  readLike,
} from '../../../data/model/shader-values.ts';
import type { SavedValues } from '../values.ts';

const ALPHA_MODES = ['opaque', 'mask', 'blend'] as const;

export function uniUnlitLook(values: SavedValues): Look {
  const alphaMode = ALPHA_MODES[values.number('_BlendMode')] ?? 'opaque';
  return {
    color: colorIn(values, '_Color'),
    texture: values.texture('_MainTex'),
    vertexColors: values.isOn('_VColBlendMode') ? 'linear' : 'ignored',
    alphaMode,
    alphaCutoff: alphaMode === 'mask' ? values.number('_Cutoff', 0.5) : undefined,
    ...culling(values.number('_CullMode', 2)),
    unlit: true,
  };
}

/** MToon 1.0, as UniVRM saves it in a project. */
export function mtoon1Look(values: SavedValues): Look {
  const texture = values.texture('_MainTex');
  const map = (name: string): TextureUse | undefined => readLike(values.texture(name), texture);
  const emission = emissionOf(values.vector('_EmissionColor', BLACK), map('_EmissionMap'));
  const toon = {
    shadeColor: colorIn(values, '_ShadeColor'),
    shadeTexture: map('_ShadeTex'),
    shift: values.number('_ShadingShiftFactor', -0.05),
    shiftTexture: map('_ShadingShiftTex'),
    shiftScale: values.number('_ShadingShiftTexScale', 1),
    toony: values.number('_ShadingToonyFactor', 0.95),
    matcapColor: colorIn(values, '_MatcapColor'),
    matcapTexture: values.lookUp('_MatcapTex'),
    rimColor: colorIn(values, '_RimColor', BLACK),
    rimTexture: map('_RimTex'),
    rimPower: values.number('_RimFresnelPower', 5),
    rimLift: values.number('_RimLift'),
    outlineMode: values.number('_OutlineWidthMode'),
    outlineWidth: values.number('_OutlineWidth'),
    outlineWidthTexture: map('_OutlineWidthTex'),
    outlineColor: colorIn(values, '_OutlineColor', BLACK),
    outlineLightingMix: values.number('_OutlineLightingMix', 1),
  };
  const alphaMode = ALPHA_MODES[values.number('_AlphaMode')] ?? 'opaque';
  return {
    color: colorIn(values, '_Color'),
    texture,
    vertexColors: 'ignored',
    alphaMode,
    alphaCutoff: alphaMode === 'mask' ? values.number('_Cutoff', 0.5) : undefined,
    writesDepth: values.isOn('_TransparentWithZWrite'),
    cullsBack: !values.isOn('_DoubleSided'),
    normal: normalIn(map('_BumpMap'), values.number('_BumpScale', 1)),
    emission,
    shading: mtoonShading(toon, emission),
  };
}
