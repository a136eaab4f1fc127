import type { TextureUse } from '../../../data/model/model.ts';
import { colorIn, scaled, WHITE } from '../../../data/model/shader-values.ts';
import type { Step } from '../../../data/model/shading.ts';
import type { SavedValues } from '../values.ts';
import { ALPHA_MODES, BLENDS, lilRim, type Paint, present, turnAbout } from './common.ts';

const MATCAP_UV = 4;

/** lilToon reads its masks where it reads the main texture. */
export const onMain = (values: SavedValues, name: string): TextureUse | undefined =>
  values.texture(name, 0, values.tiling('_MainTex'));

function maskOf(values: SavedValues, name: string): Paint['mask'] {
  const texture = onMain(values, name);
  return texture && { texture };
}

const isPlaceable = (uvMode: number): boolean => uvMode <= 1 || uvMode === MATCAP_UV;

/** The second or third main texture. */
export function mainLayer(values: SavedValues, nth: '2nd' | '3rd'): Step<TextureUse>[] {
  const name = `_Main${nth}Tex`;
  const uvMode = values.number(`${name}_UVMode`);
  if (!values.isOn(`_UseMain${nth}Tex`) || !isPlaceable(uvMode)) return [];
  const angle = values.number(`${name}Angle`);
  const texture = values.texture(name, uvMode, angle === 0 ? undefined : turnAbout(0.5, 0.5, angle));
  const decal = values.isOn(`${name}ShouldCopy`) ? 'mirrored decal' : 'decal';
  const color = colorIn(values, `_Color${nth}`);
  const layer: Paint = {
    kind: 'layer',
    blend: BLENDS[values.number(`${name}BlendMode`)] ?? 'normal',
    color,
    texture,
    mapping: uvMode === MATCAP_UV ? 'matcap' : values.isOn(`${name}IsDecal`) ? decal : undefined,
    mask: maskOf(values, `_Main${nth}BlendMask`),
  };
  const mode = ALPHA_MODES[values.number(`${name}AlphaMode`)];
  if (!mode) return [layer];
  // Its alpha then shapes the surface, and its colour covers all of it.
  return [
    { kind: 'alpha', mode, mask: { ...(layer.mask ?? { texture, channel: 3 }), scale: color[3] } },
    { ...layer, color: [color[0], color[1], color[2], 1], solid: true, mask: undefined },
  ];
}

export function matcapLayer(values: SavedValues, nth: '' | '2nd'): Paint | undefined {
  const name = `_MatCap${nth}`;
  if (!values.isOn(`_UseMatCap${nth}`)) return undefined;
  return {
    kind: 'layer',
    blend: BLENDS[values.number(`${name}BlendMode`, 1)] ?? 'add',
    color: scaled(colorIn(values, `${name}Color`), 1, values.number(`${name}Blend`, 1)),
    texture: values.lookUp(`${name}Tex`),
    mapping: 'matcap',
    mask: maskOf(values, `${name}BlendMask`),
    byAlbedo: values.number(`${name}MainStrength`),
    byLight: values.number(`${name}ShadowMask`),
  };
}

export function emissionLayer(values: SavedValues, nth: '' | '2nd'): Paint | undefined {
  const name = `_Emission${nth}`;
  const uvMode = values.number(`${name}Map_UVMode`);
  if (!values.isOn(`_UseEmission${nth}`) || uvMode > 1) return undefined;
  // Fluorescence shows only in the dark. A blink is taken at its mean.
  const [blink] = values.vector(`${name}Blink`, [0, 0, 0, 0]);
  const brightness = 1 - values.number(`${name}Fluorescence`);
  return {
    kind: 'layer',
    blend: BLENDS[values.number(`${name}BlendMode`, 1)] ?? 'add',
    color: scaled(values.vector(`${name}Color`, WHITE), brightness, values.number(`${name}Blend`, 1) * (1 - blink / 2)),
    texture: values.texture(`${name}Map`, uvMode),
    filter: values.texture(`${name}BlendMask`),
    byAlbedo: values.number(`${name}MainStrength`),
  };
}

/** lilToonLite has one mask, with a channel each for its matcap, rim and emission. */
export function liteLayers(values: SavedValues): Paint[] {
  const texture = onMain(values, '_TriMask');
  const matcap = matcapLayer(values, '');
  const layers: (Paint | undefined)[] = [
    matcap && { ...matcap, color: WHITE, blend: values.isOn('_MatCapMul') ? 'multiply' : 'add' },
    values.isOn('_UseRim') ? lilRim(values, undefined) : undefined,
    emissionLayer(values, ''),
  ];
  return layers.flatMap((layer, channel) => (layer ? [{ ...layer, mask: { texture, channel } }] : []));
}

export function undrawnInLayers(values: SavedValues): string[] {
  const inMain = ['2nd', '3rd'].filter((nth) => values.isOn(`_UseMain${nth}Tex`)).map((nth) => `_Main${nth}Tex`);
  const glowing = ['', '2nd'].filter((nth) => values.isOn(`_UseEmission${nth}`)).map((nth) => `_Emission${nth}`);
  const isSided = (name: string): boolean =>
    ['IsLeftOnly', 'IsRightOnly', 'ShouldFlipMirror', 'ShouldFlipCopy', '_Cull'].some((flag) =>
      values.isOn(name + flag),
    );
  return present(
    inMain.some((name) => !isPlaceable(values.number(`${name}_UVMode`))) && 'layers on a third or fourth UV set',
    inMain.some(isSided) && 'the side that a decal keeps to',
    inMain.some((name) => values.isOn(`${name}IsMSDF`)) && 'MSDF decals',
    glowing.some((name) => values.number(`${name}Map_UVMode`) > 1) &&
      'emission by a third or fourth UV set, or by the rim',
    glowing.some((name) => values.isOn(`${name}UseGrad`)) && 'emission gradients',
  );
}
