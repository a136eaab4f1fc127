import { posix } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { withForwardSlashes } from '../core/paths.ts';
import { flatColorOf } from '../data/model/flat-color.ts';
import type { ImageSource, Material, Model, TextureUse } from '../data/model/model.ts';
import { readImage, warnOfImage } from '../files/images.ts';
import type { EncodedImage, EncodedImages } from '../formats/glb/textures.ts';
import { type ImageHeader, readImageHeader } from '../formats/image/header.ts';
import { isWholeImage } from '../formats/image/is-whole.ts';
import { encodePixels, isLossy } from './pixels.ts';
import { trianglesByMaterial } from './settled-materials.ts';

export interface ImageLimits {
  side: number;
  /** Of the file, and of its pixels once decoded. */
  bytes: number;
}

const PNG_BIT_DEPTH_AT = 24;

function fits(bytes: Uint8Array, { format, width, height }: ImageHeader, limits: ImageLimits): boolean {
  const pixelBytes = format === 'png' && bytes[PNG_BIT_DEPTH_AT] === 16 ? 8 : 4;
  return Math.max(width, height) <= limits.side && Math.max(bytes.length, width * height * pixelBytes) <= limits.bytes;
}

type Encoded = Omit<EncodedImage, 'name'>;

/** What was lossy becomes a JPEG, which is a tenth of the download, and the rest a PNG. */
async function recode(bytes: Uint8Array, header: ImageHeader | null, side: number | undefined): Promise<Encoded> {
  const { decodeImage } = await import('../formats/image/decode.ts');
  const format = isLossy(bytes, header?.format) ? 'jpeg' : 'png';
  return { format, bytes: await encodePixels(await decodeImage(bytes, side), format, Boolean(header?.hasAlpha)) };
}

/** Names an image's bytes within a worker, so that outputs which want it at one size share the work. */
const keys = new WeakMap<ImageSource, number>();
let keyCount = 0;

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
 * The images as PNG or JPEG, in order of first use. One that already is, within the limits,
 * keeps its bytes. One that is missing or damaged is left out, with a warning.
 */
async function portableImages(
  sources: ImageSource[],
  context: ReadContext,
  limits?: ImageLimits,
): Promise<EncodedImages> {
  const images = new Map<ImageSource, EncodedImage>();
  // Materials may name one file in different ways.
  const byFile = new Map<string | Uint8Array, EncodedImage>();
  for (const source of new Set(sources)) {
    const key = keys.get(source) ?? keyCount++;
    keys.set(source, key);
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

/** What stands in for a material whose texture cannot be had. */
export const withoutTexture = (material: Material): Material => ({
  ...material,
  color: flatColorOf(material),
  texture: undefined,
});

/** The images that `texturesOf` names in the materials that are drawn, and the model less those that failed. */
export async function withPortableImages(
  model: Model,
  texturesOf: (material: Material) => (TextureUse | undefined)[],
  context: ReadContext,
  limits?: ImageLimits,
): Promise<{ model: Model; images: EncodedImages }> {
  const drawn = [...trianglesByMaterial(model).keys()].flatMap((index) => model.materials[index] ?? []);
  const images = await portableImages(
    drawn.flatMap(texturesOf).flatMap((texture) => texture?.image ?? []),
    context,
    limits,
  );
  const isTextured = ({ texture }: Material): boolean => Boolean(texture && images.has(texture.image));
  return {
    model: {
      ...model,
      materials: model.materials.map((material) => (isTextured(material) ? material : withoutTexture(material))),
    },
    images,
  };
}
