import { clamp } from '../../core/numbers.ts';
import type { Color, Material, TextureUse } from '../../data/model/model.ts';
import type { MToon } from '../../data/model/mtoon.ts';
import { RAW_TEXELS, type TextureList } from './textures.ts';

export const MTOON = 'VRMC_materials_mtoon';
const OUTLINE_MODES = ['none', 'worldCoordinates', 'screenCoordinates'];
/** `renderOrder` of the first material that blends and writes depth. */
const FIRST_WITH_DEPTH = -499;

const within = (value: number, least: number, most: number): number => clamp(value || 0, least, most);
const rgb = (color: Color): number[] => color.slice(0, 3).map((value) => within(value, 0, 1));

export const toonMapsOf = (toon: MToon): (TextureUse | undefined)[] => [
  toon.shadeTexture,
  toon.shiftTexture,
  toon.matcapTexture,
  toon.rimTexture,
  toon.outlineWidthTexture,
];

/** A rim or an outline whose mask cannot be had is left out, since it would cover everything. */
export function mtoonExtension(toon: MToon, material: Material, textures: TextureList): object {
  const { texture: base, alphaMode, writesDepth, renderOrder = 0 } = material;
  const [shade, shift, matcap, rim, width] = toonMapsOf(toon).map((use) =>
    textures.infoOf(use, use === toon.matcapTexture ? use : base),
  );
  const hasDepth = alphaMode === 'blend' && Boolean(writesDepth);
  const queue = hasDepth ? within(renderOrder - FIRST_WITH_DEPTH, 0, 9) : within(renderOrder, -9, 0);
  return {
    specVersion: '1.0',
    // vrchat-glb-loader heeds this only as a number.
    transparentWithZWrite: hasDepth && textures.extensions.has(RAW_TEXELS) ? 1 : hasDepth,
    renderQueueOffsetNumber: alphaMode === 'blend' ? Math.round(queue) : 0,
    shadeColorFactor: rgb(toon.shadeColor),
    shadeMultiplyTexture: shade ?? (toon.shadeTexture && textures.infoOf(base, base)),
    shadingShiftFactor: toon.shift,
    shadingShiftTexture: shift && { ...shift, scale: toon.shiftScale },
    shadingToonyFactor: within(toon.toony, 0, 1),
    matcapFactor: matcap ? rgb(toon.matcapColor) : [0, 0, 0],
    matcapTexture: matcap,
    parametricRimColorFactor: rim || !toon.rimTexture ? rgb(toon.rimColor) : [0, 0, 0],
    rimMultiplyTexture: rim,
    parametricRimFresnelPowerFactor: Math.max(toon.rimPower, 0),
    parametricRimLiftFactor: toon.rimLift,
    outlineWidthMode: OUTLINE_MODES[width || !toon.outlineWidthTexture ? toon.outlineMode : 0],
    outlineWidthFactor: Math.max(toon.outlineWidth, 0),
    outlineWidthMultiplyTexture: width,
    outlineColorFactor: rgb(toon.outlineColor),
    outlineLightingMixFactor: within(toon.outlineLightingMix, 0, 1),
  };
}
