import type { ReadContext } from '../core/context.ts';
import { linearToSrgb, srgbToLinear } from '../core/srgb.ts';
import { flatColorOf } from '../data/model/flat-color.ts';
import type { Color, Material } from '../data/model/model.ts';
import { encodePixels, pixelsOf } from './pixels.ts';

/** Glows and shadows are soft. */
const MOST_SIDE = 512;

/** Added light becomes the veil that looks the same over black. A shadow becomes a black one, which lightens nothing. */
function veilOf([red, green, blue, alpha]: Color, blend: Material['blend']): Color {
  const rgb = [red, green, blue].map((value) => Math.min(value, 1));
  if (blend === 'multiply') return [0, 0, 0, alpha * (1 - (rgb[0] + rgb[1] + rgb[2]) / 3)];
  const cover = Math.max(...rgb);
  return [...rgb.map((value) => value / cover || 0), alpha * cover] as Color;
}

/** The exports' readers know only ordinary blending. This is the nearest to a material that adds or multiplies. */
export async function withPlainBlend(material: Material, context: ReadContext): Promise<Material> {
  const { name, color, texture, blend } = material;
  const plain = { ...material, blend: undefined, flatColor: undefined, shading: undefined, unlit: true };
  const image = texture && (await pixelsOf(texture.image, context, MOST_SIDE));
  if (!image) return { ...plain, color: veilOf(flatColorOf(material), blend), texture: undefined };
  const { pixels } = image;
  for (let at = 0; at < pixels.length; at += 4) {
    const texel = color.map((tint, part) => tint * (part < 3 ? srgbToLinear : Number)(pixels[at + part] / 255));
    for (const [part, value] of veilOf(texel as Color, blend).entries())
      pixels[at + part] = Math.round((part < 3 ? linearToSrgb(value) : value) * 255);
  }
  const bytes = await encodePixels(image, 'png', true);
  return { ...plain, color: [1, 1, 1, 1], texture: { ...texture, image: { names: [name], bytes } } };
}
