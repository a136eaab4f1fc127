import type { Color } from './color.ts';
import type { Material, TextureUse } from './material.ts';
import { KEY_LIGHT, type MToon } from './mtoon.ts';
import { BLACK } from './shader-values.ts';
import type { Layer, Outline, Step, ToonLight } from './shading.ts';

const weighted = ([red, green, blue, alpha]: Color): Color => [red * alpha, green * alpha, blue * alpha, 1];

/** Whether its own shader shows it flat or in bands, so that a physical material would make it look grey. */
export const isToon = ({ shading }: Material): boolean => shading !== undefined && shading.light?.kind !== 'soft';

function shadeOf({ color, texture }: Material, light: ToonLight<TextureUse> | undefined) {
  const band = light?.bands[0];
  if (!band) return { shadeColor: color, shadeTexture: texture, shift: 0, toony: 0.9 };
  const standsAlone = band.use === 'alone' || (band.texture !== undefined && !band.use);
  const { scale = 1, offset = 0 } = light.strength;
  const strength = (scale + offset) / KEY_LIGHT;
  const shaded = (channel: number): number => band.color[channel] * (standsAlone ? 1 : color[channel]);
  const [dark, lit] = band.edge;
  return {
    shadeColor: color.map((value, channel) => value + (shaded(channel) - value) * strength) as Color,
    shadeTexture: standsAlone ? band.texture : texture,
    shift: 1 - dark - lit,
    toony: 1 + dark - lit,
    shiftTexture: light.shift?.channel ? undefined : light.shift?.texture,
    shiftScale: (light.shift?.scale ?? 1) * 2,
  };
}

/** MToon can only add a rim and a matcap, all over the surface. */
function gleamsOf(finish: Step<TextureUse>[]) {
  const added = finish.filter(
    (step): step is Layer<TextureUse> => step.kind === 'layer' && step.blend === 'add' && !step.mask?.texture,
  );
  const rim = added.find((layer) => layer.rim && !layer.rim.edge && !layer.byAlbedo);
  const matcap = added.find((layer) => layer.mapping === 'matcap' && layer.solid && !layer.byAlbedo);
  return {
    rimColor: weighted(rim?.color ?? BLACK),
    rimTexture: rim?.texture,
    rimPower: rim?.rim?.power ?? 1,
    rimLift: rim?.rim?.lift ?? 0,
    matcapColor: weighted(matcap?.color ?? BLACK),
    matcapTexture: matcap?.texture,
  };
}

function outlineOf(outline: Outline<TextureUse> | undefined) {
  const { width = {}, onScreen, color = BLACK, texture, bySurface = 0, vertexChannel } = outline ?? {};
  const isDrawn = outline !== undefined && vertexChannel === undefined;
  return {
    outlineMode: isDrawn ? 1 + Number(Boolean(onScreen)) : 0,
    outlineWidth: width.scale ?? 0,
    outlineWidthTexture: isDrawn ? width.texture : undefined,
    outlineColor: color,
    // An outline's own texture is nearly always the surface's.
    outlineLightingMix: texture ? 1 : bySurface,
  };
}

/**
 * The nearest MToon to a toon material, since that is the one toon shader that glTF can carry. It undoes
 * `mtoonShading`. Undefined for other materials.
 */
export function asMToon(material: Material): MToon | undefined {
  const { shading, unlit } = material;
  if (!shading || unlit || shading.light?.kind === 'soft') return undefined;
  return { ...shadeOf(material, shading.light), ...gleamsOf(shading.finish ?? []), ...outlineOf(shading.outline) };
}
