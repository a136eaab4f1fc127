import { asMToon, isToon } from '../../data/model/as-mtoon.ts';
import type { Color, Material } from '../../data/model/model.ts';
import { type MToon, mtoonShading } from '../../data/model/mtoon.ts';
import { BLACK } from '../../data/model/shader-values.ts';

/** A material, and how much of the surface it covers. */
export interface Share {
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

const largestOf = (shares: Share[]): Material =>
  shares.reduce((best, share) => (share.area > best.area ? share : best)).material;

export const isFlatLit = (material: Material): boolean => Boolean(material.unlit) || isToon(material);

/** A matte surface takes two thirds of the light, on average, that a toon or unlit one shows. On their sheet it would glare. */
export function dimmedToMatch<Own extends Share>(tiles: Own[], shares: Share[]): Own[] {
  if (!isFlatLit(largestOf(shares))) return tiles;
  return tiles.map((share) => {
    const color = share.material.color.map((value, at) => (at < 3 ? (value * 2) / 3 : value)) as Color;
    return isFlatLit(share.material) ? share : { ...share, material: { ...share.material, color } };
  });
}

function meanOf(shares: Share[], measure: (material: Material) => number): number {
  const total = shares.reduce((sum, { area }) => sum + area, 0);
  return shares.reduce(
    (sum, { material, area }) => sum + measure(material) * (total > 0 ? area / total : 1 / shares.length),
    0,
  );
}

/** The shade that all have, where that is one flat colour, or else their mean share of the base colour. */
function commonShade(shares: Share[], first: MToon, { color, texture }: Material): Partial<MToon> {
  const mean = (part: (shade: typeof AS_UNLIT) => number): number =>
    meanOf(shares, (material) => part(relativeShade(material)));
  const edge = { shift: mean(({ shift }) => shift), toony: mean(({ toony }) => toony) };
  const isFlat = (toon?: MToon): boolean =>
    !toon?.shadeTexture && String(toon?.shadeColor) === String(first.shadeColor);
  if (shares.every(({ material }) => isFlat(asMToon(material)))) return edge;
  const shadeColor = color.map((value, at) => (at < 3 ? value * mean(({ shade }) => shade[at]) : value)) as Color;
  return { ...edge, shadeColor, shadeTexture: texture };
}

/** A face that has none, or masks it, would get lines round its eyes and teeth. So all that are toon must have a plain one. */
function commonOutline(shares: Share[], first: MToon): Partial<MToon> {
  const toons = shares.filter(({ material }) => asMToon(material));
  const toonOf = (material: Material): MToon => asMToon(material) as MToon;
  const isAlike = ({ outlineMode, outlineWidthTexture }: MToon): boolean =>
    outlineMode === first.outlineMode && !outlineWidthTexture;
  if (!toons.every(({ material }) => isAlike(toonOf(material))))
    return { outlineMode: 0, outlineWidthTexture: undefined };
  const lines = toons.map(({ material, area }) => ({ material, area: area * toonOf(material).outlineWidth }));
  return {
    outlineWidth: meanOf(lines, (material) => toonOf(material).outlineWidth),
    outlineColor: BLACK.map((_, at) => meanOf(lines, (material) => toonOf(material).outlineColor[at])) as Color,
  };
}

/** `own`, which has one texture and stands for several materials, lit in the manner of the largest of them. */
export function litLike(shares: Share[], own: Material): Material {
  const largest = largestOf(shares);
  const { unlit, writesDepth, renderOrder, metallicRoughness } = largest;
  const texture = own.texture && { ...own.texture, pixelated: largest.texture?.pixelated };
  const lit = { ...own, texture, unlit, writesDepth, renderOrder };
  const toon = asMToon(largest);
  if (!toon) return { ...lit, metallicRoughness: metallicRoughness?.texture ? undefined : metallicRoughness };
  const plain: MToon = {
    ...toon,
    ...commonShade(shares, toon, lit),
    ...commonOutline(shares, toon),
    shiftTexture: undefined,
    matcapTexture: undefined,
    rimColor: toon.rimTexture ? BLACK : toon.rimColor,
    rimTexture: undefined,
  };
  return { ...lit, shading: mtoonShading(plain, undefined) };
}
