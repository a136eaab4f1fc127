import type { Color, TextureUse } from '../../../data/model/model.ts';
import { colorIn, culling, type Look, normalIn, scaled, WHITE } from '../../../data/model/shader-values.ts';
import { edgeAt, type Outline, type Step, type ToonLight } from '../../../data/model/shading.ts';
import type { Coverage } from '../shaders.ts';
import type { SavedValues } from '../values.ts';
import {
  ALPHA_MODES,
  blendingOf,
  covering,
  emissionFrom,
  hiddenTilesOf,
  INVISIBLE,
  lilRim,
  present,
  shadowBands,
  undrawnStates,
} from './common.ts';
import { emissionLayer, liteLayers, mainLayer, matcapLayer, onMain, undrawnInLayers } from './liltoon-layers.ts';

const ONE_MINUS_SOURCE_ALPHA = 10;
/** The variants that `_TransparentMode` chooses in lilToonMulti. */
const MULTI_MODES = ['', 'Cutout', 'Transparent', 'Refraction', 'Fur', 'FurCutout', 'Gem'];
const QUEUES = { transparent: -540, glass: -100 };
const SHADOWS: [Color, number, number][] = [
  [[0.82, 0.76, 0.85, 1], 0.5, 0.1],
  [[0.68, 0.66, 0.79, 1], 0.15, 0.1],
  [[0, 0, 0, 0], 0.25, 0.1],
];
const UNDRAWN = {
  _UseAnisotropy: 'anisotropy',
  _UseBacklight: 'backlight',
  _UseBump2ndMap: 'a second normal map',
  _UseGlitter: 'glitter',
  _UseParallax: 'parallax',
  _IDMaskCompile: 'ID masks',
};

/** The words of the shader's name that tell its variant, or those that its values suggest where it has no name. */
function variantOf(values: SavedValues): string {
  const { name } = values.shader;
  if (name && !name.includes('Multi')) return name;
  const isCut = values.isOn('_AlphaToMask') || values.tag('RenderType') === 'TransparentCutout';
  const mode =
    MULTI_MODES[values.number('_TransparentMode')] || (blendingOf(values) ? 'Transparent' : isCut ? 'Cutout' : '');
  return `${name ?? (values.isOn('_UseOutline') ? 'Outline' : '')} ${mode}`;
}

function coverageOf(values: SavedValues, variant: string): Exclude<Coverage, 'invisible'> {
  if (/Refraction|Gem/.test(variant)) return 'blend';
  const isTransparent = /Transparent|Overlay/.test(variant);
  const blending = blendingOf(values, 1, isTransparent ? ONE_MINUS_SOURCE_ALPHA : 0);
  if (blending === 'add' || blending === 'multiply' || (blending && isTransparent)) return blending;
  return isTransparent || variant.includes('Cutout') ? 'mask' : 'opaque';
}

/** Undefined where it changes nothing. */
function toneIn(values: SavedValues, name: string): Color | undefined {
  const hsvg = values.vector(name, [0, 1, 1, 1]);
  return hsvg.some((value, at) => value !== Math.min(at, 1)) ? hsvg : undefined;
}

function retouchOf(values: SavedValues): Step<TextureUse>[] {
  const hsvg = toneIn(values, '_MainTexHSVG');
  const strength = values.number('_MainGradationStrength');
  const curves = strength > 0 && values.lookUp('_MainGradationTex');
  const texture = hsvg || curves ? onMain(values, '_MainColorAdjustMask') : undefined;
  return present<Step<TextureUse>>(
    hsvg && { kind: 'tone', hsvg, mask: texture && { texture } },
    curves && { kind: 'curves', texture: { ...curves, linear: undefined }, mask: { texture, scale: strength } },
  );
}

function alphaMaskOf(values: SavedValues): Step<TextureUse> | undefined {
  const mode = ALPHA_MODES[values.number('_AlphaMaskMode')];
  const [scale, offset] = [values.number('_AlphaMaskScale', 1), values.number('_AlphaMaskValue')];
  return mode && { kind: 'alpha', mode, mask: { texture: onMain(values, '_AlphaMask'), scale, offset } };
}

function shadowOf(values: SavedValues, isLite: boolean): ToonLight<TextureUse> {
  const [scale, offset] = values.vector('_ShadowAOShift', [1, 0, 1, 0]);
  const occlusion = onMain(values, '_ShadowBorderMask');
  const hasTextures = values.number('_ShadowColorType') === 0;
  const bands = shadowBands(values, SHADOWS, (name) => (hasTextures ? onMain(values, name) : undefined), 'over');
  const [from, to] = bands[0].edge;
  const [red, green, blue] = colorIn(values, '_ShadowBorderColor', [1, 0.1, 0, 1]);
  // A face's shadow map keeps the strength in its alpha.
  const channel = values.number('_ShadowMaskType') === 2 ? 3 : 0;
  return {
    kind: 'toon',
    bands: isLite ? [{ ...bands[0], color: WHITE }] : bands,
    strength: { texture: onMain(values, '_ShadowStrengthMask'), channel, scale: values.number('_ShadowStrength', 1) },
    occlusion: occlusion && { texture: occlusion, scale, offset },
    deepen: values.number('_ShadowMainStrength'),
    neverLighter: true,
    throughLit: !values.isOn('_FlipNormal'),
    fringe: { color: [red, green, blue], edge: [Math.max(from - values.number('_ShadowBorderRange', 0.08), 0), to] },
  };
}

function finishOf(values: SavedValues): Step<TextureUse>[] {
  return present<Step<TextureUse>>(
    values.isOn('_UseRimShade') && {
      kind: 'layer',
      blend: 'multiply',
      color: colorIn(values, '_RimShadeColor', [0.5, 0.5, 0.5, 1]),
      mask: { texture: onMain(values, '_RimShadeMask') },
      rim: {
        power: values.number('_RimShadeFresnelPower', 1),
        edge: edgeAt(values.number('_RimShadeBorder', 0.5), values.number('_RimShadeBlur', 1)),
      },
    },
    values.isOn('_UseReflection') && {
      kind: 'shine',
      metallic: { texture: onMain(values, '_MetallicGlossMap'), scale: values.number('_Metallic') },
      smoothness: { texture: onMain(values, '_SmoothnessTex'), scale: values.number('_Smoothness', 1) },
    },
    matcapLayer(values, ''),
    matcapLayer(values, '2nd'),
    values.isOn('_UseRim') && lilRim(values, onMain(values, '_RimColorTex')),
  );
}

function outlineOf(values: SavedValues): Outline<TextureUse> | undefined {
  const scale = values.number('_OutlineWidth', 0.08) / 100;
  if (!(scale > 0)) return undefined;
  return {
    width: { texture: onMain(values, '_OutlineWidthMask'), scale },
    vertexChannel: [undefined, 0, 3][values.number('_OutlineVertexR2Width')],
    color: colorIn(values, '_OutlineColor', [0.6, 0.56, 0.73, 1]),
    texture: values.texture('_OutlineTex'),
    tone: toneIn(values, '_OutlineTexHSVG'),
  };
}

function undrawnOf(values: SavedValues, variant: string): string[] {
  const hasShadow = values.isOn('_UseShadow');
  return present(
    ...values.switchedOn(UNDRAWN),
    ...undrawnStates(values, '_StencilComp'),
    ...undrawnInLayers(values),
    variant.includes('Fur') && 'fur',
    /Refraction|Gem/.test(variant) && 'refraction',
    values.vector('_DissolveParams', [0, 0, 0, 0])[0] !== 0 && 'dissolving',
    values.vector('_BackfaceColor', [0, 0, 0, 0])[3] > 0 && 'a back face colour',
    hasShadow && values.isOn('_ShadowColorType') && 'shadow colour tables',
    hasShadow && values.number('_ShadowMaskType') === 2 && 'face shadow maps',
  );
}

/** As lilToon 2.3 draws it, under one white light. */
export function lilToonLook(values: SavedValues): Look {
  const variant = variantOf(values);
  if (values.isOn('_Invisible') || !values.isOn('_ColorMask', true)) return INVISIBLE;
  if (/(Fur|Outline)Only/.test(variant)) return { ...INVISIBLE, undrawn: ['shells of fur or outline alone'] };
  const coverage = coverageOf(values, variant);
  const [isLite, isGlass] = [variant.includes('Lite'), /Refraction|Gem/.test(variant)];
  const texture = values.texture('_MainTex');
  const glows = present(emissionLayer(values, ''), emissionLayer(values, '2nd'));
  const tiles = values.isOn('_UDIMDiscardCompile') ? hiddenTilesOf(values) : {};
  const color = colorIn(values, '_Color');
  const layers = [...mainLayer(values, '2nd'), ...mainLayer(values, '3rd'), ...present(alphaMaskOf(values))];
  return {
    color: variant.includes('Gem') ? scaled(color, 1, 0.5) : color,
    texture,
    vertexColors: 'ignored',
    ...covering(coverage),
    alphaCutoff: isGlass || coverage === 'opaque' ? undefined : values.number('_Cutoff', 0.5),
    writesDepth: values.isOn('_ZWrite', !isGlass),
    renderOrder: isGlass ? QUEUES.glass : QUEUES.transparent,
    ...culling(values.number('_Cull', 2)),
    ...tiles,
    normal: values.isOn('_UseBumpMap')
      ? normalIn(onMain(values, '_BumpMap'), values.number('_BumpScale', 1))
      : undefined,
    emission: emissionFrom(glows[0], texture),
    shading: {
      retouch: isLite ? [] : retouchOf(values),
      paint: isLite ? [] : layers.filter(({ kind }) => kind !== 'alpha' || coverage !== 'opaque'),
      light: values.isOn('_UseShadow') ? shadowOf(values, isLite) : undefined,
      finish: isLite ? liteLayers(values) : [...finishOf(values), ...glows],
      outline: variant.includes('Outline') ? outlineOf(values) : undefined,
    },
    undrawn: [...undrawnOf(values, variant), ...(tiles.undrawn ?? [])],
  };
}
