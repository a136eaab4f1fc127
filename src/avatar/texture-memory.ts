import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { Material } from '../data/model/model.ts';
import { imagesOf, locateImage } from '../files/images.ts';
import { type ImageHeader, readImageHeader } from '../formats/image/header.ts';
import { flagOf, listOf, mapOf, numberOf, type UnityMap } from '../formats/unity-yaml/values.ts';
import { importSettingsOf } from '../unity/project/import-settings.ts';

/** Unity's default import: scaled to a power of two of at most this, with mipmaps, and compressed. */
const MAX_SIDE = 2048;
const WITH_MIPMAPS = 4 / 3;
const BITS_PER_TEXEL = { plain: 32, dxt1: 4, dxt5: 8, astc6x6: 128 / 36 };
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

/** An image's bytes on a platform, by the `platformSettings` of its `.meta` or else Unity's defaults. */
function importedBytes(
  { width, height, hasAlpha }: ImageHeader,
  importer: UnityMap,
  platform: 'Standalone' | 'Android',
): number {
  const entries = listOf(importer.platformSettings).map(mapOf);
  const settings =
    entries.find(({ buildTarget, overridden }) => buildTarget === platform && flagOf(overridden, false)) ??
    entries.find(({ buildTarget }) => buildTarget === 'DefaultTexturePlatform') ??
    importer;
  const sides = [width, height].map((side) => 2 ** Math.round(Math.log2(side)));
  const shrink = Math.max(1, Math.max(...sides) / numberOf(settings.maxTextureSize, MAX_SIDE));
  const compressed = platform === 'Android' ? 'astc6x6' : hasAlpha ? 'dxt5' : 'dxt1';
  const bits = BITS_PER_TEXEL[flagOf(settings.textureCompression, true) ? compressed : 'plain'];
  return Math.round(((sides[0] / shrink) * (sides[1] / shrink) * WITH_MIPMAPS * bits) / 8);
}

/** Estimates what the materials' textures take in VRChat, from their headers and import settings. */
export async function measureTextures(materials: Material[], context: ReadContext): Promise<TextureMemory> {
  const images = [...new Set(materials.flatMap(imagesOf))];
  // Several names may lead to one file.
  const places = new Set(images.map((image) => (image.bytes ? image : (locateImage(image, context) ?? image))));
  const memory = { count: places.size, pc: 0, mobile: 0 };
  for (const place of places) {
    const isFile = typeof place === 'string';
    const header = isFile ? readHeaderAt(place, context) : place.bytes && readImageHeader(place.bytes);
    if (!header) continue;
    const importer = (isFile && (await importSettingsOf(place, context))?.project.importerOf(place)) || {};
    memory.pc += importedBytes(header, importer, 'Standalone');
    memory.mobile += importedBytes(header, importer, 'Android');
  }
  return memory;
}
