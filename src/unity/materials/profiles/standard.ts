import type { TextureUse } from '../../../data/model/model.ts';
import { colorIn, culling, emissionOf, glowIn, type Look, normalIn } from '../../../data/model/shader-values.ts';
import type { Coverage } from '../shaders.ts';
import type { SavedValues } from '../values.ts';
import { blendingOf, covering, present } from './common.ts';

type Shown = Exclude<Coverage, 'invisible'>;

function coverageOf(values: SavedValues): Shown {
  const mode = values.number('_Mode');
  const isBlended = mode > 1 || values.number('_Surface') === 1 || values.keyword('_ALPHABLEND_ON');
  const isCut = mode === 1 || values.isOn('_AlphaClip') || values.keyword('_ALPHATEST_ON');
  return blendingOf(values) ?? (isBlended ? 'blend' : isCut ? 'mask' : 'opaque');
}

function reflectionOf(
  values: SavedValues,
  map: (name: string) => TextureUse | undefined,
  isLite: boolean,
): Partial<Look> {
  const isScriptable = values.has('_WorkflowMode') && !values.shader.isBuiltIn && !isLite;
  const isSpecular = isScriptable ? values.number('_WorkflowMode') === 0 : values.shader.name?.includes('Specular');
  const texture = map(isSpecular ? '_SpecGlossMap' : '_MetallicGlossMap');
  // Standard's map takes the place of its sliders, where Standard Lite's is multiplied by them.
  const replaces = texture && !isLite;
  const smoothness = values.number(isScriptable ? '_Smoothness' : replaces ? '_GlossMapScale' : '_Glossiness', 0.5);
  if (isSpecular) {
    const [red, green, blue] = texture ? [1, 1, 1] : colorIn(values, '_SpecColor', [0.2, 0.2, 0.2, 1]);
    return { specularGlossiness: { specular: [red, green, blue], glossiness: smoothness, texture } };
  }
  const metallic = replaces ? 1 : values.number('_Metallic');
  return { metallicRoughness: { metallic, roughness: 1 - smoothness, texture, packing: 'unity' } };
}

/** Unity's Standard, the scriptable pipelines' Lit, and VRChat's Standard Lite. */
export function standardLook(values: SavedValues): Look {
  const { name = '', isBuiltIn } = values.shader;
  const isLite = name.endsWith('Lite');
  // A material that was moved to a scriptable pipeline holds both sets of names.
  const isScriptable = !isBuiltIn && !isLite;
  const texture = values.texture(isScriptable ? '_BaseMap' : '_MainTex');
  const uvTransform = values.tiling(isScriptable ? '_BaseMap' : '_MainTex');
  const map = (slot: string): TextureUse | undefined => {
    const use = values.texture(slot);
    return use && { ...use, uvTransform };
  };
  const occlusion = map('_OcclusionMap');
  const coverage = isLite ? 'opaque' : coverageOf(values);
  return {
    color: colorIn(values, isScriptable ? '_BaseColor' : '_Color'),
    texture,
    vertexColors: isLite ? 'linear' : 'ignored',
    ...covering(coverage),
    alphaCutoff: coverage === 'mask' ? values.number('_Cutoff', 0.5) : undefined,
    ...culling(isScriptable ? values.number('_Cull', 2) : 2),
    normal: normalIn(map('_BumpMap'), values.number('_BumpScale', 1)),
    emission: values.keyword('_EMISSION')
      ? emissionOf(glowIn(values, '_EmissionColor'), map('_EmissionMap'))
      : undefined,
    occlusion: occlusion && { texture: occlusion, channel: 1, strength: values.number('_OcclusionStrength', 1) },
    ...reflectionOf(values, map, isLite),
    undrawn: present(
      Boolean(values.textureGuid('_DetailAlbedoMap') || values.textureGuid('_DetailNormalMap')) && 'detail maps',
      values.keyword('_PARALLAXMAP') && 'parallax',
    ),
  };
}
