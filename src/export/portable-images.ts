import { posix } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { withForwardSlashes } from '../core/paths.ts';
import type { ImageSource, Material } from '../data/model/model.ts';
import { readImage, warnOfImage } from '../files/images.ts';
import type { EncodedImage, EncodedImages } from '../formats/glb/materials.ts';
import { type ImageHeader, readImageHeader } from '../formats/image/header.ts';
import { isWholeImage } from '../formats/image/is-whole.ts';
import { loadSharp } from '../formats/image/sharp.ts';

export interface ImageLimits {
  side: number;
  /** Of the file, and of its pixels once decoded. */
  bytes: number;
}

const PNG_BIT_DEPTH_AT = 24;
const JPEG_QUALITY = 92;

function fits(bytes: Uint8Array, { format, width, height }: ImageHeader, limits: ImageLimits): boolean {
  const pixelBytes = format === 'png' && bytes[PNG_BIT_DEPTH_AT] === 16 ? 8 : 4;
  return Math.max(width, height) <= limits.side && Math.max(bytes.length, width * height * pixelBytes) <= limits.bytes;
}

type Encoded = Omit<EncodedImage, 'name'>;

/** What was lossy becomes a JPEG, which is a tenth of the download, and the rest a PNG. */
async function recode(bytes: Uint8Array, header: ImageHeader | null, side: number | undefined): Promise<Encoded> {
  const { decodeImage } = await import('../formats/image/decode.ts');
  const { pixels, width, height } = await decodeImage(bytes, side);
  const image = loadSharp()(pixels, { raw: { width, height, channels: 4 } });
  if (!header?.hasAlpha) image.removeAlpha();
  const lossyWebp = header?.format === 'webp' && String.fromCharCode(...bytes.subarray(12, 16)) === 'VP8 ';
  return header?.format === 'jpeg' || lossyWebp
    ? { format: 'jpeg', bytes: await image.jpeg({ quality: JPEG_QUALITY, chromaSubsampling: '4:4:4' }).toBuffer() }
    : { format: 'png', bytes: await image.png({ compressionLevel: 3, adaptiveFiltering: true }).toBuffer() };
}

/** `key` names the image within its asset, so that outputs which want it at one size share the work. */
async function makePortable(
  bytes: Uint8Array,
  key: number,
  context: ReadContext,
  limits?: ImageLimits,
): Promise<Encoded> {
  const header = readImageHeader(bytes);
  if ((header?.format === 'png' || header?.format === 'jpeg') && (!limits || fits(bytes, header, limits))) {
    if (isWholeImage(bytes, header.format)) return { format: header.format, bytes };
  }
  const side = header && limits && Math.max(header.width, header.height) > limits.side ? limits.side : undefined;
  return context.once(`portable image ${key} at ${side}`, (shared) =>
    shared.stage('encode', () => recode(bytes, header, side)),
  );
}

/**
 * The materials' textures as PNG or JPEG, in order of first use. One that already is, within the limits,
 * keeps its bytes. One that is missing or damaged is left out, with a warning.
 */
export async function portableImages(
  materials: Material[],
  context: ReadContext,
  limits?: ImageLimits,
): Promise<EncodedImages> {
  const images = new Map<ImageSource, EncodedImage>();
  // Materials may name one file in different ways.
  const byFile = new Map<string | Uint8Array, EncodedImage>();
  const sources = new Set(materials.flatMap(({ texture }) => texture?.image ?? []));
  for (const [key, source] of [...sources].entries()) {
    const found = readImage(source, context);
    if (!found) continue;
    const file = source.bytes ?? found.name;
    try {
      const image = byFile.get(file) ?? {
        name: posix.parse(withForwardSlashes(found.name)).name,
        ...(await makePortable(found.bytes, key, context, limits)),
      };
      byFile.set(file, image);
      images.set(source, image);
    } catch (error) {
      warnOfImage(found.name, error, context);
    }
  }
  return images;
}
