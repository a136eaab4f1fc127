import type { ReadContext } from '../core/context.ts';
import { clamp } from '../core/numbers.ts';
import type { ImageSource, TextureUse, Wrap } from '../data/model/model.ts';
import { readImage, warnOfImage } from '../files/images.ts';
import { loadSharp } from '../formats/image/sharp.ts';
import type { RgbaImage } from '../kernels/image.ts';

const JPEG_QUALITY = 92;

/** Null, after a warning, for an image that is missing or damaged. */
export async function pixelsOf(image: ImageSource, context: ReadContext, maxSide?: number): Promise<RgbaImage | null> {
  const found = readImage(image, context);
  if (!found) return null;
  const { decodeImage } = await import('../formats/image/decode.ts');
  try {
    return await context.stage('decode', () => decodeImage(found.bytes, maxSide));
  } catch (error) {
    return warnOfImage(found.name, error, context);
  }
}

export function wrapped(texel: number, size: number, wrap: Wrap | undefined): number {
  if (wrap === 'clamp') return clamp(texel, 0, size - 1);
  const period = wrap === 'mirror' ? size * 2 : size;
  const within = ((texel % period) + period) % period;
  return within < size ? within : period - 1 - within;
}

export const readsAlike = (one: TextureUse, other: TextureUse | undefined): boolean =>
  one.uvSet === (other?.uvSet ?? 0) && String(one.uvTransform) === String(other?.uvTransform);

export function isSolid({ pixels }: RgbaImage): boolean {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] < 255) return false;
  return true;
}

export function makeOpaque({ pixels }: RgbaImage): void {
  for (let at = 3; at < pixels.length; at += 4) pixels[at] = 255;
}

/** Alpha is scaled apart, since sharp would leave black in clear texels, which filtering then shows as a dark edge. */
export async function resized(image: RgbaImage, width: number, height: number): Promise<RgbaImage> {
  if (width === image.width && height === image.height) return image;
  const open = (pixels: Uint8Array, channels: 3 | 4) =>
    loadSharp()(pixels, { raw: { width: image.width, height: image.height, channels } });
  const colors = await open(image.pixels, 4).removeAlpha().raw().toBuffer();
  const pixels = await open(colors, 3).resize(width, height, { fit: 'fill' }).ensureAlpha().raw().toBuffer();
  if (isSolid(image)) return { width, height, pixels };
  const alphas = await open(image.pixels, 4).resize(width, height, { fit: 'fill' }).extractChannel(3).raw().toBuffer();
  for (let at = 0; at < alphas.length; at++) pixels[at * 4 + 3] = alphas[at];
  return { width, height, pixels };
}

export function encodePixels(
  { pixels, width, height }: RgbaImage,
  format: 'png' | 'jpeg',
  hasAlpha: boolean,
): Promise<Buffer> {
  const image = loadSharp()(pixels, { raw: { width, height, channels: 4 } });
  if (!hasAlpha) image.removeAlpha();
  if (format === 'jpeg') return image.jpeg({ quality: JPEG_QUALITY, chromaSubsampling: '4:4:4' }).toBuffer();
  return image.png({ compressionLevel: 3, adaptiveFiltering: true }).toBuffer();
}

/** JPEG, and WebP's lossy kind. */
export function isLossy(bytes: Uint8Array, format: string | undefined): boolean {
  return format === 'jpeg' || (format === 'webp' && String.fromCharCode(...bytes.subarray(12, 16)) === 'VP8 ');
}
