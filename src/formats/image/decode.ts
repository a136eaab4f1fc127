import { AssetError, messageOf } from '../../core/errors.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import { refusePlaceholder } from '../../core/placeholder.ts';
import { type RawImage, type RgbaImage, reduceImage } from '../../kernels/image.ts';
import { type ImageFormat, type ImageHeader, readImageHeader } from './header.ts';
import { decodeBmp, decodePsd, decodeWithSharp } from './libraries.ts';
import { decodeTga } from './tga.ts';

/** The largest texture that Unity imports. */
const MAX_SIDE = 16384;

/**
 * The most texels that a byte of each format can give, since decoders allocate by the header before they find out.
 * A flat WebP or TIFF of any size takes only a few bytes.
 */
const TEXELS_PER_BYTE: Partial<Record<ImageFormat, number>> = { psd: 512, webp: Infinity, tiff: Infinity };
const USUAL_TEXELS_PER_BYTE = 10_000;

type OnFlaw = (cause: string) => void;

const causeOf = (error: unknown): string => messageOf(error).split('\n')[0];

/** JPEG has no checksum. Its decoder only warns, of damage and of harmless quirks alike, and carries on. */
async function decodeJpeg(
  bytes: Buffer,
  header: ImageHeader,
  width: number,
  height: number,
  onFlaw?: OnFlaw,
): Promise<RawImage> {
  try {
    return await decodeWithSharp(bytes, header, width, height, 'warning');
  } catch (error) {
    const raw = await decodeWithSharp(bytes, header, width, height);
    onFlaw?.(causeOf(error));
    return raw;
  }
}

function decodeRaw(
  bytes: Buffer,
  header: ImageHeader,
  width: number,
  height: number,
  onFlaw?: OnFlaw,
): RawImage | Promise<RawImage> {
  const mostTexels = bytes.length * (TEXELS_PER_BYTE[header.format] ?? USUAL_TEXELS_PER_BYTE);
  if (header.width * header.height > Math.max(mostTexels, header.format === 'psd' ? 0 : 4096 ** 2)) {
    throw new Error('it is too short for the size that it claims');
  }
  switch (header.format) {
    case 'jpeg':
      return decodeJpeg(bytes, header, width, height, onFlaw);
    case 'tga':
      return decodeTga(bytes, header);
    case 'bmp':
      return decodeBmp(bytes, header);
    case 'psd':
      return decodePsd(bytes);
    default:
      return decodeWithSharp(bytes, header, width, height);
  }
}

/** Many TGA and BMP writers leave a fourth byte at zero without meaning it as alpha. */
function fillUnusedAlpha(pixels: Uint8Array): void {
  for (let at = 3; at < pixels.length; at += 4) if (pixels[at] !== 0) return;
  for (let at = 3; at < pixels.length; at += 4) pixels[at] = 255;
}

/**
 * Decodes an image of any format that we read, halved until neither side is longer than `maxSide`. `onFlaw`
 * hears of a fault that the decoder got past.
 */
export async function decodeImage(data: Uint8Array, maxSide = MAX_SIDE, onFlaw?: OnFlaw): Promise<RgbaImage> {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  refusePlaceholder(bytes);
  const header = readImageHeader(bytes);
  if (!header) {
    throw new AssetError(
      'unknown-image',
      'It is not a PNG, JPEG, WebP, GIF, TIFF, TGA, BMP or PSD image. Save it as one of those.',
    );
  }
  const longest = Math.max(header.width, header.height);
  if (longest > MAX_SIDE) {
    const size = `${header.width} x ${header.height}`;
    throw new AssetError(
      'image-too-large',
      `It is ${size} pixels, and the limit is ${MAX_SIDE} a side. Scale it down.`,
    );
  }
  const shrink = 2 ** Math.max(0, Math.ceil(Math.log2(longest / Math.max(1, maxSide))));
  const width = Math.max(1, Math.floor(header.width / shrink));
  const height = Math.max(1, Math.floor(header.height / shrink));

  // Measured: the decoder's own copies, ours and an encoder's.
  expectMemory('image', 12 * header.width * header.height);
  let raw: RawImage;
  try {
    raw = await decodeRaw(bytes, header, width, height, onFlaw);
  } catch (error) {
    const cause = causeOf(error);
    throw new AssetError('bad-image', `It is a damaged ${header.format.toUpperCase()} (${cause}). Save it again.`);
  }
  const image = reduceImage(raw, Math.min(width, raw.width), Math.min(height, raw.height));
  if (header.format === 'tga' || header.format === 'bmp') fillUnusedAlpha(image.pixels);
  return image;
}
