import type { Color, TextureUse } from '../../../data/model/model.ts';
import { KEY_LIGHT } from '../../../data/model/mtoon.ts';
import { BLACK, colorIn, culling, type Look, normalIn, scaled, WHITE } from '../../../data/model/shader-values.ts';
import type { Outline, Shading, Step } from '../../../data/model/shading.ts';
import type { SavedValues } from '../values.ts';
import {
  ALPHA_MODES,
  blendingOf,
  covering,
  emissionFrom,
  hiddenTilesOf,
  INVISIBLE,
  present,
  shadowBands,
  undrawnStates,
} from './common.ts';
import { colorMaskLayers, decalLayer, emissionLayer, mapIn, matcapLayers, rimLayer, SLOTS } from './poiyomi-layers.ts';
import { shadeBands } from './uts.ts';

/** By `_LightingMode`, from version 8 and before it. */
const LIGHTINGS = ['ramp', 'layers', 'soft', 'soft', 'shades', 'flat', 'soft', 'soft', 'flat'];
const OLD_LIGHTINGS = ['toon', 'soft', 'soft', 'soft', 'flat'];
const OLD_RAMPS = ['ramp', 'gradient', 'shades'];
const CUTOUT_MODE = 1;
const SHADOWS: [Color, number, number][] = [
  [[0.7, 0.75, 0.85, 1], 0.5, 0.1],
  [[0, 0, 0, 0], 0.5, 0.3],
  [[0, 0, 0, 0], 0.25, 0.1],
];
const UNDRAWN = {
  _BackFaceEnabled: 'a back face colour',
  _BacklightEnabled: 'backlight',
  _ClearCoatBRDF: 'clear coat',
  _CubeMapEnabled: 'cube maps',
  _DetailEnabled: 'detail maps',
  _EnableAniso: 'anisotropy',
  _EnableDissolve: 'dissolving',
  _EnableFlipbook: 'flipbooks',
  _EnableIridescence: 'iridescence',
  _EnablePathing: 'pathing',
  _EnableRim2Lighting: 'a second rim light',
  _GlitterEnable: 'glitter',
  _PoiParallax: 'parallax',
  _VertexManipulationsEnabled: 'moved vertices',
  _VoronoiEnabled: 'Voronoi patterns',
};

function lightingOf(values: SavedValues): string {
  if (values.has('_ShadingEnabled'))
    return values.isOn('_ShadingEnabled') ? LIGHTINGS[values.number('_LightingMode', 5)] : 'flat';
  const mode = values.isOn('_EnableLighting', true) ? OLD_LIGHTINGS[values.number('_LightingMode')] : 'flat';
  return mode === 'toon' ? OLD_RAMPS[values.number('_LightingRampType')] : mode;
}

function lightOf(values: SavedValues): Shading<TextureUse>['light'] {
  const lighting = lightingOf(values);
  if (lighting === 'soft') return { kind: 'soft' };
  const scale = values.number('_ShadowStrength', 1);
  if (lighting === 'shades') return { kind: 'toon', bands: shadeBands(values), strength: { scale } };
  if (lighting === 'layers') {
    const bands = shadowBands(values, SHADOWS, (name) => mapIn(values, name), 'multiply');
    return { kind: 'toon', bands, strength: { texture: mapIn(values, '_ShadowStrengthMask'), scale } };
  }
  // Shade falls to the ambient light, unless the material ignores that.
  const ignoresAmbient = values.number('_LightingIgnoreAmbientColor');
  const strength = { scale: scale * (KEY_LIGHT + (1 - KEY_LIGHT) * ignoresAmbient) };
  const color = colorIn(values, '_LightingShadowColor');
  const edge: [number, number] = [values.number('_LightingGradientStart'), values.number('_LightingGradientEnd', 0.5)];
  if (lighting === 'gradient')
    return { kind: 'toon', bands: [{ color: scaled(color, 1 - KEY_LIGHT), edge }], strength: { scale } };
  const ramp = lighting === 'ramp' && values.lookUp('_ToonRamp');
  if (!ramp) return undefined;
  const bands = [color, BLACK].map((shade) => ({ color: shade, edge, ramp }));
  return { kind: 'toon', bands, strength, shift: { scale: values.number('_ShadowOffset') } };
}

function adjustmentsOf(values: SavedValues): Step<TextureUse>[] {
  if (!values.isOn('_MainColorAdjustToggle', true)) return [];
  const turn = values.isOn('_MainHueShiftToggle', true) ? values.number('_MainHueShift') : 0;
  const [saturation, brightness] = [values.number('_Saturation'), values.number('_MainBrightness')];
  const strength = values.isOn('_ColorGradingToggle') ? values.number('_MainGradationStrength') : 0;
  const curves = strength > 0 && values.lookUp('_MainGradationTex');
  const maskBy = (channel: number): { texture?: TextureUse; channel: number } => ({
    texture: mapIn(values, '_MainColorAdjustTexture'),
    channel,
  });
  // OKLab came with version 8.1.
  const isOklab = values.number('_MainHueShiftColorSpace', Number(!values.has('_ShadingEnabled'))) === 0;
  return present<Step<TextureUse>>(
    turn !== 0 &&
      (isOklab
        ? { kind: 'hue', space: 'oklab', turn, mask: maskBy(0) }
        : { kind: 'tone', hsvg: [turn, 1, 1, 1], mask: maskBy(0) }),
    curves && { kind: 'curves', texture: { ...curves, linear: undefined }, mask: { scale: strength } },
    saturation !== 0 && { kind: 'layer', blend: 'recolor', color: scaled(WHITE, 1, -saturation), mask: maskBy(2) },
    brightness !== 0 && { kind: 'layer', blend: 'multiply', color: scaled(WHITE, 1 + brightness), mask: maskBy(1) },
  );
}

function alphaStepsOf(values: SavedValues): Step<TextureUse>[] {
  const isNew = values.has('_MainAlphaMaskMode');
  const texture = mapIn(values, isNew || !values.has('_ClippingMask') ? '_AlphaMask' : '_ClippingMask');
  const mode = ALPHA_MODES[values.number('_MainAlphaMaskMode', 2)];
  const [scale, offset] = [values.number('_AlphaMaskBlendStrength', 1), values.number('_AlphaMaskValue')];
  const line = values.isOn(isNew ? '_AlphaMaskInvert' : '_Inverse_Clipping')
    ? { scale: -scale, offset: 1 + offset }
    : { scale, offset };
  const added = values.number('_AlphaMod');
  return present<Step<TextureUse>>(
    values.isOn('_MainIgnoreTexAlpha') && {
      kind: 'alpha',
      mode: 'replace',
      mask: { scale: colorIn(values, '_Color')[3] },
    },
    mode && texture && { kind: 'alpha', mode, mask: { texture, ...line } },
    added !== 0 && { kind: 'alpha', mode: added > 0 ? 'add' : 'subtract', mask: { scale: Math.abs(added) } },
  );
}

function shineOf(values: SavedValues): Step<TextureUse> | false {
  if (!values.isOn('_MochieBRDF')) return false;
  const texture = mapIn(values, '_MochieMetallicMaps');
  const [metallic, smoothness] = (['Metallic', 'Roughness'] as const).map((part, index) => {
    const channel = values.number(`_MochieMetallicMaps${part}Channel`, index);
    const scale = values.number(`_Mochie${part}Multiplier`, index);
    const line = values.isOn(`_Mochie${part}MapInvert`) ? { scale: -scale, offset: 1 } : { scale };
    return { texture: channel < 4 ? texture : undefined, channel, ...line };
  });
  return { kind: 'shine', metallic, smoothness };
}

function outlineOf(values: SavedValues, name: string): Outline<TextureUse> | undefined {
  const isOn = values.isOn('_EnableOutlines', /Outline/.test(name) || values.isOn('_commentIfZero_EnableOutlinePass'));
  const scale = values.number('_LineWidth', 1) / 100;
  if (!isOn || !(scale > 0)) return undefined;
  return {
    width: { texture: mapIn(values, '_OutlineMask'), channel: values.number('_OutlineMaskChannel'), scale },
    vertexChannel: [undefined, 0, 1, 2, 3][values.number('_OutlineVertexColorMask')],
    color: colorIn(values, '_LineColor'),
    texture: mapIn(values, '_OutlineTexture'),
    bySurface: values.number('_OutlineTintMix'),
  };
}

/** Poiyomi Toon 7 to 9, locked or not. Its switches are read from the values, since locking removes the keywords. */
export function poiyomiLook(values: SavedValues): Look {
  if (!values.isOn('_ColorMask', true)) return INVISIBLE;
  const name = values.tag('OriginalShader') || (values.shader.name ?? '');
  const isForcedOpaque = values.isOn('_AlphaForceOpaque', values.isOn('_ForceOpaque'));
  const blending = blendingOf(values);
  const isCut = values.number('_Mode') === CUTOUT_MODE || values.tag('RenderType') === 'TransparentCutout';
  const coverage =
    isForcedOpaque && blending !== 'add' && blending !== 'multiply'
      ? 'opaque'
      : (blending ?? (isCut ? 'mask' : 'opaque'));
  const texture = mapIn(values, '_MainTex');
  const glows = present(...SLOTS.map((slot) => emissionLayer(values, slot)));
  const decals = SLOTS.map((slot) => decalLayer(values, slot));
  const tiles = values.isOn('_EnableUDIMDiscardOptions') ? hiddenTilesOf(values) : {};
  return {
    color: colorIn(values, '_Color'),
    texture,
    vertexColors:
      values.isOn('_MainVertexColoringEnabled', true) && values.number('_MainVertexColoring') > 0.5
        ? 'linear'
        : 'ignored',
    ...covering(coverage),
    alphaCutoff: coverage === 'opaque' ? undefined : values.number('_Cutoff', 0.5),
    writesDepth: values.isOn('_ZWrite', true),
    ...culling(values.number('_Cull', 2)),
    ...tiles,
    normal: normalIn(mapIn(values, '_BumpMap'), values.number('_BumpScale', 1)),
    emission: emissionFrom(glows[0], texture),
    shading: {
      paint: [
        ...adjustmentsOf(values),
        ...(coverage === 'opaque' ? [] : alphaStepsOf(values)),
        ...colorMaskLayers(values),
        ...present(...decals.map((decal) => decal ?? undefined)),
        ...['', '2', '3', '4'].flatMap((slot) => matcapLayers(values, slot)),
        ...present(rimLayer(values)),
      ],
      light: lightOf(values),
      finish: [...present(shineOf(values)), ...glows],
      outline: outlineOf(values, name),
    },
    undrawn: present(
      ...values.switchedOn(UNDRAWN),
      ...undrawnStates(values, '_StencilCompareFunction'),
      ...(tiles.undrawn ?? []),
      decals.includes(null) && 'some blends and UV sets of decals',
      name.includes('Fur') && 'fur',
    ),
  };
}
