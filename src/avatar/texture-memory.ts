import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { type ImageHeader, readImageHeader } from '../formats/image/header.ts';
import type { ImageSource, Material } from '../model/model.ts';
import { imagesOf, locateImage } from './images.ts';

/** Unity's default import: scaled to a power of two of at most this, with mipmaps, and compressed. */
const MAX_SIDE = 2048;
const WITH_MIPMAPS = 4 / 3;
const BITS_PER_TEXEL = { dxt1: 4, dxt5: 8, astc6x6: 128 / 36 };
const HEADER_BYTES = 65536;

export interface TextureMemory {
  /** How many distinct images the materials use, found or not. */
  count: number;
  /** Bytes, for those that were found. */
  pc: number;
  mobile: number;
}

function readHeaderAt(path: string, context: ReadContext): ImageHeader | null {
  try {
    const file = context.open(path);
    const start = new Uint8Array(Math.min(file.size, HEADER_BYTES));
    file.readSync(start, 0);
    // A TIFF often keeps its header at the end.
    return readImageHeader(start) ?? readImageHeader(context.read(path));
  } catch (error) {
    if (error instanceof AssetError) return null;
    throw error;
  }
}

function importedTexels({ width, height }: ImageHeader): number {
  const sides = [width, height].map((side) => 2 ** Math.round(Math.log2(side)));
  const shrink = Math.max(1, Math.max(...sides) / MAX_SIDE);
  return (sides[0] / shrink) * (sides[1] / shrink) * WITH_MIPMAPS;
}

/** Estimates what the materials' textures take in VRChat, from their headers alone. */
export function measureTextures(materials: Material[], context: ReadContext): TextureMemory {
  const headers = new Map<ImageSource | string, ImageHeader | null>();
  for (const image of new Set(materials.flatMap(imagesOf))) {
    const path = image.bytes ? undefined : locateImage(image, context);
    if (!path) headers.set(image, image.bytes ? readImageHeader(image.bytes) : null);
    else if (!headers.has(path)) headers.set(path, readHeaderAt(path, context));
  }
  const memory = { count: headers.size, pc: 0, mobile: 0 };
  for (const header of headers.values()) {
    if (!header) continue;
    memory.pc += Math.round((importedTexels(header) * BITS_PER_TEXEL[header.hasAlpha ? 'dxt5' : 'dxt1']) / 8);
    memory.mobile += Math.round((importedTexels(header) * BITS_PER_TEXEL.astc6x6) / 8);
  }
  return memory;
}
