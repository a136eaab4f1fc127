import { glMatrix, mat2d } from 'gl-matrix';
import type { TextureUse } from '../../../data/model/model.ts';
import { colorIn, scaled, WHITE } from '../../../data/model/shader-values.ts';
import type { SavedValues } from '../values.ts';
import { lilRim, type Paint, turnAbout } from './common.ts';
import { utsRim } from './uts.ts';

/** What the names of its four decals and four emissions end in. */
export const SLOTS = ['', '1', '2', '3'];

const BLENDS: Record<number, Paint['blend'] | undefined> = { 0: 'normal', 2: 'multiply', 6: 'screen', 8: 'add' };
const RIM_BLENDS: Paint['blend'][] = ['add', 'normal', 'multiply', 'add', 'screen'];

/** Each texture has a choice of UV set beside it. */
export const mapIn = (values: SavedValues, name: string): TextureUse | undefined =>
  values.texture(name, values.number(`${name}UV`));

function maskIn(values: SavedValues, name: string, channel = values.number(`${name}Channel`)): Paint['mask'] {
  const texture = mapIn(values, name);
  return texture && { texture, channel, ...(values.isOn(`${name}Invert`) && { scale: -1, offset: 1 }) };
}

/** Null for one that is on but cannot be drawn. */
export function decalLayer(values: SavedValues, slot: string): Paint | null | undefined {
  if (!values.isOn(`_DecalEnabled${slot}`)) return undefined;
  const blend = BLENDS[values.number(`_DecalBlendType${slot}`)];
  const uvSet = values.number(`_DecalTexture${slot}UV`);
  if (!blend || uvSet > 1) return null;
  const [u, v] = values.vector(`_DecalPosition${slot}`, [0.5, 0.5, 0, 0]);
  const [wide, high] = values.vector(`_DecalScale${slot}`, WHITE);
  if (wide * high === 0) return undefined;
  const turn = turnAbout(u, v, glMatrix.toRadian(values.number(`_DecalRotation${slot}`)));
  const place = mat2d.multiply([], [1 / wide, 0, 0, 1 / high, 0.5 - u / wide, 0.5 - v / high], turn) as typeof turn;
  const decal = values.isOn(`_DecalSymmetryMode${slot}`) ? 'mirrored decal' : 'decal';
  const index = Number(slot);
  return {
    kind: 'layer',
    blend,
    color: scaled(colorIn(values, `_DecalColor${slot}`), 1, values.number(`_DecalBlendAlpha${slot}`, 1)),
    texture: values.texture(`_DecalTexture${slot}`, uvSet, place),
    mapping: values.isOn(`_DecalTiled${slot}`) ? undefined : decal,
    mask: maskIn(values, '_DecalMask', values.number(`_Decal${index}MaskChannel`, index)),
  };
}

/** A colour for each channel of one mask, which is how many avatars are recoloured. */
export function colorMaskLayers(values: SavedValues): Paint[] {
  const mask = values.isOn('_RGBMaskEnabled') && mapIn(values, '_RGBMask');
  if (!mask) return [];
  const usual = values.isOn('_RGBBlendMultiplicative') ? 2 : 0;
  return ['Red', 'Green', 'Blue', 'Alpha'].flatMap((part, channel): Paint[] => {
    const blend = BLENDS[values.number(`_RGBA${part}BlendType`, usual)];
    if (!blend || !values.isOn(`_RGBA${part}Enable`, values.has(`_${part}Color`))) return [];
    const color = colorIn(values, `_${part}Color`);
    return [
      { kind: 'layer', blend, color, texture: mapIn(values, `_${part}Texture`), mask: { texture: mask, channel } },
    ];
  });
}

/** One matcap may be blended in several ways at once. */
export function matcapLayers(values: SavedValues, slot: string): Paint[] {
  const name = `_Matcap${slot}`;
  if (!values.isOn(`${name}Enable`)) return [];
  const color = scaled(colorIn(values, `${name}Color`), values.number(`${name}Intensity`, 1));
  const ways = { Replace: 'normal', Multiply: 'multiply', Add: 'add', Screen: 'screen', Mixed: 'add' } as const;
  return Object.entries(ways).map(([way, blend]) => ({
    kind: 'layer',
    blend,
    color: scaled(color, 1, values.number(name + way, Number(way === 'Replace' && slot === ''))),
    texture: values.lookUp(name),
    mapping: 'matcap',
    mask: maskIn(values, `${name}Mask`),
    byAlbedo: way === 'Mixed' ? 1 : values.number(`${name}BaseColorMix`),
  }));
}

export function rimLayer(values: SavedValues): Paint | undefined {
  if (!values.isOn('_EnableRimLighting')) return undefined;
  const style = values.number('_RimStyle');
  if (style === 1) return utsRim(values);
  if (style === 2) return lilRim(values, mapIn(values, '_RimColorTex'));
  // Its width and sharpness are values of N.V, raised to a power.
  const width = values.number('_RimWidth', 0.8) * 1.05 - 0.05;
  const glanceAt = (facing: number): number => 1 - Math.max(facing, 0) ** (1 / (values.number('_RimPower') || 1));
  const strength = values.number('_RimBlendStrength', values.number('_RimLightColorBias', 1));
  return {
    kind: 'layer',
    blend: RIM_BLENDS[values.number('_RimPoiBlendMode', Number(!values.has('_RimBlendStrength')))] ?? 'add',
    color: scaled(
      colorIn(values, '_RimLightColor'),
      values.has('_RimBlendStrength') ? values.number('_RimBrightness', 1) : 1,
      strength,
    ),
    texture: mapIn(values, '_RimTex'),
    mask: maskIn(values, '_RimMask'),
    byAlbedo: values.number('_RimBaseColorMix'),
    rim: { power: 1, edge: [glanceAt(width), glanceAt(Math.min(values.number('_RimSharpness', 0.25), width))] },
  };
}

export function emissionLayer(values: SavedValues, slot: string): Paint | undefined {
  if (!values.isOn(`_EnableEmission${slot}`)) return undefined;
  const [red, green, blue] = values.vector(`_EmissionColor${slot}`, WHITE);
  return {
    kind: 'layer',
    blend: 'add',
    color: scaled([red, green, blue, 1], values.number(`_EmissionStrength${slot}`)),
    texture: mapIn(values, `_EmissionMap${slot}`),
    solid: true,
    mask: maskIn(values, `_EmissionMask${slot}`),
    byAlbedo: values.number(`_EmissionBaseColorAsMap${slot}`),
  };
}
