import { asMToon } from '../../data/model/as-mtoon.ts';
import type { Color, Material } from '../../data/model/model.ts';
import { type MToon, mtoonShading } from '../../data/model/mtoon.ts';
import { BLACK } from '../../data/model/shader-values.ts';

/** A material, and how much of the surface it covers. */
interface Share {
  material: Material;
  area: number;
}

/** How MToon would have to shade a material that is not toon, as a part of its colour. */
const AS_UNLIT = { shade: [1, 1, 1], shift: 0, toony: 0.9 };
const AS_MATTE = { shade: [0.3, 0.3, 0.3], shift: 0, toony: 0 };

function relativeShade(material: Material): typeof AS_UNLIT {
  const toon = asMToon(material);
  if (!toon) return material.unlit ? AS_UNLIT : AS_MATTE;
  const shade = material.color.map((value, at) => (value > 0 ? Math.min(toon.shadeColor[at] / value, 1) : 1));
  return { ...toon, shade };
}

/** The shade that all have, where that is one flat colour, or else their mean share of the base colour. */
function commonShade(shares: Share[], first: MToon, { color, texture }: Material): Partial<MToon> {
  const total = shares.reduce((sum, { area }) => sum + area, 0);
  const shades = shares.map(({ material }) => relativeShade(material));
  const mean = (part: (shade: typeof AS_UNLIT) => number): number =>
    shares.reduce((sum, { area }, at) => sum + part(shades[at]) * (total > 0 ? area / total : 1 / shares.length), 0);
  const edge = { shift: mean(({ shift }) => shift), toony: mean(({ toony }) => toony) };
  const isFlat = (toon?: MToon): boolean =>
    !toon?.shadeTexture && String(toon?.shadeColor) === String(first.shadeColor);
  if (shares.every(({ material }) => isFlat(asMToon(material)))) return edge;
  const shadeColor = color.map((value, at) => (at < 3 ? value * mean(({ shade }) => shade[at]) : value)) as Color;
  return { ...edge, shadeColor, shadeTexture: texture };
}

/**
 * `own`, which has one texture and stands for several materials, lit in the manner of the largest of them.
 * An outline stays only if they all have a plain one.
 */
export function litLike(shares: Share[], own: Material): Material {
  const largest = shares.reduce((best, share) => (share.area > best.area ? share : best)).material;
  const { unlit, writesDepth, renderOrder, metallicRoughness } = largest;
  const texture = own.texture && { ...own.texture, pixelated: largest.texture?.pixelated };
  const lit = { ...own, texture, unlit, writesDepth, renderOrder };
  const toon = asMToon(largest);
  if (!toon) return { ...lit, metallicRoughness: metallicRoughness?.texture ? undefined : metallicRoughness };
  const isOutlined = shares
    .map(({ material }) => asMToon(material))
    .every((other) => other?.outlineMode && !other.outlineWidthTexture);
  const plain: MToon = {
    ...toon,
    ...commonShade(shares, toon, lit),
    shiftTexture: undefined,
    matcapTexture: undefined,
    rimColor: toon.rimTexture ? BLACK : toon.rimColor,
    rimTexture: undefined,
    outlineMode: isOutlined ? toon.outlineMode : 0,
  };
  return { ...lit, shading: mtoonShading(plain, undefined) };
}
