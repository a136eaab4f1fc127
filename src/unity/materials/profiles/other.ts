import { colorIn, culling, emissionOf, glowIn, type Look, normalIn } from '../../../data/model/shader-values.ts';
import { numberOf } from '../../../formats/unity-yaml/values.ts';
import type { Coverage } from '../shaders.ts';
import type { SavedValues } from '../values.ts';
import { blendingOf, covering, INVISIBLE } from './common.ts';

const TEXTURE_NAMES = ['_MainTex', '_BaseMap', '_BaseColorMap', '_UnlitColorMap', 'baseColorTexture'];
const COLOR_NAMES = ['_Color', '_BaseColor', '_UnlitColor', 'baseColorFactor'];
/** For shaders that have none of the names above. */
const OTHER_TEXTURE = /^_(albedo|diffuse|base|main|tex(ture)?)_?(colou?r)?_?(map|tex(ture)?)?[01]?$/i;
const OTHER_COLOR = /^_(main|albedo|diffuse|base|tint)_?(colou?r|tint)?$/i;
const QUEUES = { alphaTest: 2450, lastOpaque: 2500 };

/** From the shader's source or, failing that, from the names that most shaders share. Undefined where nothing tells. */
function coverageOf(values: SavedValues): Coverage | undefined {
  const { coverage, unknown } = values.shader;
  const isOn = (name: string): boolean => values.has(name) && values.number(name) === 1;
  const renderType = values.tag('RenderType');
  const queue = numberOf(values.saved.fields.m_CustomRenderQueue, -1);
  const isSetTransparent = values.number('_Mode') > 1 || values.number('_Surface') === 1;
  const isSortedTransparent = renderType === 'Transparent' || queue > QUEUES.lastOpaque;
  // Every material starts out as an opaque Standard one, and keeps those values under any other shader.
  const trusts = (name: string): boolean => !unknown && values.has(name);
  const clues: [holds: unknown, coverage: Coverage | undefined][] = [
    [coverage, coverage],
    [isOn('_Invisible'), 'invisible'],
    [blendingOf(values), blendingOf(values)],
    [['_ALPHABLEND_ON', '_ALPHAPREMULTIPLY_ON'].some((name) => values.keyword(name)), 'blend'],
    [isSetTransparent && isSortedTransparent, 'blend'],
    [['_AlphaClip', '_AlphaToMask', '_AlphaCutoffEnable', '_Mode'].some(isOn), 'mask'],
    [values.keyword('_ALPHATEST_ON') || renderType === 'TransparentCutout' || queue === QUEUES.alphaTest, 'mask'],
    [trusts('_DstBlend'), 'opaque'],
    [isSetTransparent || isSortedTransparent, 'blend'],
    [trusts('_Mode') || values.has('_Surface') || renderType === 'Opaque', 'opaque'],
  ];
  return clues.find(([holds]) => holds)?.[1];
}

function cullingOf(values: SavedValues): Partial<Look> {
  const { cull = '', unknown } = values.shader;
  const names = unknown ? ['_Cull', '_CullMode', '_Culling'] : [cull.slice(1, -1)];
  const property = names.find((name) => values.has(name));
  if (property) return culling(values.number(property));
  return unknown || cull.startsWith('[') ? {} : culling(['off', 'front', ''].indexOf(cull.toLowerCase()));
}

/** The names of the base texture and colour. A material moved to a scriptable pipeline holds both sets. */
function baseNames({ saved, shader: { properties, isBuiltIn } }: SavedValues): { texture: string; color: string } {
  if (isBuiltIn && !properties) return { texture: '_MainTex', color: '_Color' };
  const scriptable = ['_Surface', '_SurfaceType'].some((name) => saved.numbers.has(name));
  const pick = (usual: string[], other: RegExp, isSet: (name: string) => boolean): string => {
    const ordered = scriptable ? [...usual.slice(1), usual[0]] : usual;
    const declared = ordered.filter((name) => properties?.has(name) ?? true);
    const others = [...(properties ?? [...saved.textures.keys(), ...saved.colors.keys()])].filter((name) =>
      other.test(name),
    );
    return (properties && declared.length > 0 ? declared : [...declared, ...others]).find(isSet) ?? '';
  };
  return {
    texture: pick(TEXTURE_NAMES, OTHER_TEXTURE, (name) => !!saved.textures.get(name)?.link),
    color: pick(COLOR_NAMES, OTHER_COLOR, (name) => saved.colors.has(name)),
  };
}

/** Unity's simple shaders, and any that has no profile: a colour, a texture, and the maps that go by Standard's names. */
export function otherLook(values: SavedValues): Look {
  const { name, isBuiltIn, unlit = /\bUnlit/.test(name ?? '') || undefined } = values.shader;
  const names = baseNames(values);
  const color = colorIn(values, names.color);
  const stated = coverageOf(values);
  const isCleared = !stated && color[3] === 0 && !values.textureGuid(names.texture);
  if (stated === 'invisible' || isCleared) return INVISIBLE;
  const coverage = stated ?? (values.isShaped(names.texture) ? 'mask' : 'opaque');
  const glows = values.keyword('_EMISSION') && values.has('_EmissionColor');
  return {
    color: stated ? color : [color[0], color[1], color[2], 1],
    texture: values.texture(names.texture),
    vertexColors: isBuiltIn && !unlit ? 'ignored' : undefined,
    ...covering(coverage),
    alphaCutoff: coverage === 'mask' ? values.number('_Cutoff', 0.5) : undefined,
    ...cullingOf(values),
    unlit,
    normal:
      !unlit && values.has('_BumpMap')
        ? normalIn(values.texture('_BumpMap'), values.number('_BumpScale', 1))
        : undefined,
    emission: glows ? emissionOf(glowIn(values, '_EmissionColor'), values.texture('_EmissionMap')) : undefined,
    undrawn: isBuiltIn
      ? []
      : [name ? `the effects of the shader "${name}"` : 'the effects of shaders that are not in the project'],
  };
}
