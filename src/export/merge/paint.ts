import type { ReadContext } from '../../core/context.ts';
import { clamp } from '../../core/numbers.ts';
import { linearToSrgb, srgbToLinear } from '../../core/srgb.ts';
import type { Material, TextureUse } from '../../data/model/model.ts';
import type { RgbaImage } from '../../kernels/image.ts';
import { makeOpaque, pixelsOf, readsAlike, resized, wrapped } from '../pixels.ts';
import { withoutTexture } from '../portable-images.ts';
import type { Layout, Placed } from './pack.ts';

const WHITE: RgbaImage = { width: 1, height: 1, pixels: Uint8Array.of(255, 255, 255, 255) };
const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => srgbToLinear(byte / 255));
const SRGB_STEPS = 4095;
const SRGB = Uint8Array.from({ length: SRGB_STEPS + 1 }, (_, step) =>
  Math.round(linearToSrgb(step / SRGB_STEPS) * 255),
);

/** A cut-out's alpha is bent so that its own cutoff lands on the sheet's, a half. */
function alphaTable({ alphaMode, alphaCutoff = 0.5, color }: Material): Uint8ClampedArray {
  return Uint8ClampedArray.from({ length: 256 }, (_, byte) => {
    const alpha = (byte / 255) * color[3];
    if (alphaMode !== 'mask') return alphaMode === 'blend' ? alpha * 255 : 255;
    return alpha < alphaCutoff
      ? (alpha / alphaCutoff) * 127
      : 128 + ((alpha - alphaCutoff) / (1 - alphaCutoff) || 0) * 127;
  });
}

async function scaledImage(
  texture: TextureUse,
  { scaled }: Placed,
  isOpaque: boolean,
  context: ReadContext,
): Promise<RgbaImage | null> {
  const image = await pixelsOf(texture.image, context);
  if (image && isOpaque) makeOpaque(image);
  return image && resized(image, scaled.width, scaled.height);
}

/** The sheet has no emission of its own, so a glow is added to the colour. */
async function glowOf(material: Material, place: Placed, context: ReadContext): Promise<RgbaImage | null> {
  const { emission, texture } = material;
  if (!emission?.color.some((value) => value > 0)) return null;
  if (!emission.texture) return WHITE;
  return readsAlike(emission.texture, texture) ? scaledImage(emission.texture, place, true, context) : null;
}

async function paintTile(place: Placed, sheet: RgbaImage, context: ReadContext): Promise<void> {
  const { tile, x, y, w, h, scaled } = place;
  const { texture, alphaMode } = tile.material;
  const decoded = texture && (await scaledImage(texture, place, alphaMode === 'opaque', context));
  const material = decoded ? tile.material : withoutTexture(tile.material);
  const [base, glow] = [decoded ?? WHITE, await glowOf(material, place, context)];
  const toByte = (linear: number): number => SRGB[Math.round(clamp(linear, 0, 1) * SRGB_STEPS)];
  const tints = [0, 1, 2].map((channel) => LINEAR.map((value) => value * material.color[channel]));
  const [red, green, blue] = tints.map((tint) => Uint8Array.from(tint, toByte));
  const alphas = alphaTable(material);
  const columns = Int32Array.from(
    { length: w },
    (_, column) => wrapped(scaled.left + column, base.width, texture?.wrap[0]) * 4,
  );
  for (let row = 0; row < h; row++) {
    const rowStart = wrapped(scaled.top + row, base.height, texture?.wrap[1]) * base.width * 4;
    for (let column = 0, to = ((y + row) * sheet.width + x) * 4; column < w; column++, to += 4) {
      const from = rowStart + columns[column];
      sheet.pixels[to] = red[base.pixels[from]];
      sheet.pixels[to + 1] = green[base.pixels[from + 1]];
      sheet.pixels[to + 2] = blue[base.pixels[from + 2]];
      sheet.pixels[to + 3] = alphas[base.pixels[from + 3]];
      for (let channel = 0; glow && channel < 3; channel++) {
        const light =
          LINEAR[glow.pixels[(glow === WHITE ? 0 : from) + channel]] * (material.emission?.color[channel] ?? 0);
        sheet.pixels[to + channel] = toByte(tints[channel][base.pixels[from + channel]] + light);
      }
    }
  }
}

/** Each tile's texture times its colour. One image is held at a time. */
export async function paintSheet({ width, height, placed }: Layout, context: ReadContext): Promise<RgbaImage> {
  const sheet = { width, height, pixels: new Uint8Array(width * height * 4) };
  for (const place of placed) await paintTile(place, sheet, context);
  return sheet;
}
