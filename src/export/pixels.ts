import type { ReadContext } from '../core/context.ts';
import type { ImageSource } from '../data/model/model.ts';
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

export function makeOpaque({ pixels }: RgbaImage): void {
  for (let at = 3; at < pixels.length; at += 4) pixels[at] = 255;
}

export async function resized(image: RgbaImage, width: number, height: number): Promise<RgbaImage> {
  if (width === image.width && height === image.height) return image;
  const raw = { width: image.width, height: image.height, channels: 4 } as const;
  const pixels = await loadSharp()(image.pixels, { raw }).resize(width, height, { fit: 'fill' }).raw().toBuffer();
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
