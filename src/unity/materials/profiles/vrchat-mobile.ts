import type { TextureUse } from '../../../data/model/model.ts';
import { KEY_LIGHT } from '../../../data/model/mtoon.ts';
import {
  BLACK,
  colorIn,
  culling,
  glowIn,
  type Look,
  normalIn,
  scaled,
  WHITE,
} from '../../../data/model/shader-values.ts';
import { type Amount, type Edge, edgeAt, type Step, type ToonLight } from '../../../data/model/shading.ts';
import type { SavedValues } from '../values.ts';
import { covering, emissionFrom, type Paint, present } from './common.ts';

/** The SDK's own ramps, by the start of their GUIDs, as the slopes that they come to. Null for the flat one. */
const RAMPS: Record<string, Edge | null | undefined> = {
  '': [0.28, 0.98],
  '636cf1b5': [0.28, 0.98],
  '5f304bf7': [0.18, 0.98],
  '348500ad': [0.42, 0.9],
  dfafc893: [0.45, 0.55],
  '5d1b50be': [0.3, 0.7],
  '0d6a7a9e': [0.2, 0.8],
  '8ed41581': null,
};
/** Unity's `unity_ColorSpaceDouble`. */
const DOUBLE = 4.5948;

/** The SDK's simple shaders: a texture times the vertex colours, and for some a matcap or a normal map. */
export function simpleMobileLook(values: SavedValues): Look {
  const { name = '' } = values.shader;
  const particle = /Particles\/(\w+)/.exec(name)?.[1];
  const matcap = name.includes('MatCap') && values.lookUp('_MatCap');
  return {
    color: [...WHITE],
    texture: values.texture('_MainTex'),
    vertexColors: name.includes('Lightmapped') ? 'ignored' : 'linear',
    ...covering(particle === 'Additive' ? 'add' : particle === 'Multiply' ? 'multiply' : particle ? 'blend' : 'opaque'),
    cullsBack: !particle,
    unlit: Boolean(particle) || name.endsWith(' Lit') || undefined,
    normal: name.includes('Bumped') ? normalIn(values.texture('_BumpMap')) : undefined,
    shading: matcap
      ? {
          finish: [{ kind: 'layer', blend: 'multiply', color: WHITE, texture: matcap, mapping: 'matcap', solid: true }],
        }
      : undefined,
  };
}

function maskIn(values: SavedValues, name: string, channel: number, scale = 1): Amount<TextureUse> {
  return { texture: values.texture(name), channel: values.number(`${name}Channel`, channel), scale };
}

function paintOf(values: SavedValues): Step<TextureUse>[] {
  const colorMask = values.keyword('USE_COLOR_MASK') && values.texture('_ColorMask');
  const detail = values.keyword('USE_DETAIL_MAPS') && values.texture('_DetailAlbedoMap', values.number('_DetailUV'));
  const detailMode = values.number('_DetailMode');
  const turn = values.keyword('USE_HUE_SHIFT') ? values.number('_HueShift') / (2 * Math.PI) : 0;
  return present<Step<TextureUse>>(
    turn !== 0 && { kind: 'hue', space: 'rgb', turn, mask: maskIn(values, '_HueShiftMask', 1) },
    ...[0, 1, 2, 3].map((channel): Paint | false | undefined => {
      const color = colorIn(values, `_ColorMaskColor${channel + 1}`);
      const blend = values.isOn('_ColorMaskBlendMode') ? 'normal' : 'recolor';
      return colorMask && { kind: 'layer', blend, color, mask: { texture: colorMask, channel } };
    }),
    detail && {
      kind: 'layer',
      blend: (['normal', 'add'] as const)[detailMode] ?? 'multiply',
      color: scaled(WHITE, detailMode === 3 ? DOUBLE : 1),
      texture: detail,
      solid: detailMode !== 0,
      mask: maskIn(values, '_DetailMask', 3),
    },
    values.keyword('USE_MATCAP') && {
      kind: 'layer',
      blend: values.isOn('_MatcapType') ? 'multiply' : 'add',
      color: WHITE,
      texture: values.lookUp('_Matcap'),
      mapping: 'matcap',
      solid: true,
      mask: maskIn(values, '_MatcapMask', 0, values.number('_MatcapStrength', 1)),
    },
  );
}

function lightOf(values: SavedValues): ToonLight<TextureUse> | undefined {
  const known = RAMPS[values.textureGuid('_Ramp').slice(0, 8)];
  if (known === null) return undefined;
  const color = scaled(WHITE, values.number('_ShadowAlbedo', 0.5));
  return {
    kind: 'toon',
    bands: [{ color, edge: known ?? [0.28, 0.98], ramp: known ? undefined : values.lookUp('_Ramp') }],
    strength: { scale: KEY_LIGHT * (1 - values.number('_ShadowBoost')) },
    occlusion: values.keyword('USE_OCCLUSION_MAP') ? maskIn(values, '_OcclusionMap', 1) : undefined,
    deepen: 1,
  };
}

export function toonStandardLook(values: SavedValues): Look {
  const texture = values.texture('_MainTex');
  const glow: Paint = {
    kind: 'layer',
    blend: 'add',
    color: scaled(glowIn(values, '_EmissionColor'), values.number('_EmissionStrength', 1)),
    texture: values.texture('_EmissionMap', values.number('_EmissionUV')),
    solid: true,
  };
  const width = values.shader.name?.includes('Outline') ? values.number('_OutlineThickness', 0.05) / 100 : 0;
  const fromAlbedo = values.number('_OutlineFromAlbedo');
  const line = colorIn(values, '_OutlineColor', BLACK).map(
    (value) => value + (1 - value) * fromAlbedo,
  ) as Look['color'];
  return {
    color: colorIn(values, '_Color'),
    texture,
    vertexColors: values.isOn('_VertexColor') ? 'linear' : 'ignored',
    alphaMode: 'opaque',
    ...culling(values.number('_Culling', 2)),
    normal: values.keyword('USE_NORMAL_MAPS')
      ? normalIn(values.texture('_BumpMap'), values.number('_BumpScale', 1))
      : undefined,
    emission: emissionFrom(glow, texture),
    shading: {
      paint: paintOf(values),
      light: lightOf(values),
      finish: present<Step<TextureUse>>(
        values.keyword('USE_SPECULAR') && {
          kind: 'shine',
          metallic: maskIn(values, '_MetallicMap', 0, values.number('_MetallicStrength')),
          smoothness: maskIn(values, '_GlossMap', 3, values.number('_GlossStrength', 0.5)),
        },
        values.keyword('USE_RIMLIGHT') && {
          kind: 'layer',
          blend: 'add',
          color: scaled(colorIn(values, '_RimColor'), values.number('_RimIntensity', 0.5)),
          byAlbedo: values.number('_RimAlbedoTint'),
          rim: { power: 1, edge: edgeAt(1 - values.number('_RimRange', 0.3), 2 * values.number('_RimSharpness', 0.1)) },
        },
        glow,
      ),
      outline:
        width > 0
          ? { width: maskIn(values, '_OutlineMask', 0, width), color: line, bySurface: Number(fromAlbedo > 0) }
          : undefined,
    },
  };
}
