import { basename, dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { ImageSource, Material } from '../../data/model/model.ts';
import { imagesOf, locateImage } from '../../files/images.ts';
import { readImageHeader } from '../../formats/image/header.ts';
import { flagOf, mapOf, type UnityMap } from '../../formats/unity-yaml/values.ts';
import type { Platform } from '../rank.ts';
import { hasMipmaps, type ImportedTexture, importTexture, type SourceImage } from './texture-import.ts';

/** Most headers lie within the first of these. A JPEG's comes after its colour profile and its thumbnail. */
const HEAD_BYTES = [4096, 2 ** 18];
const DDS_HEADER_BYTES = 128;

export interface MeasuredTexture extends Record<Platform, ImportedTexture> {
  name: string;
  /** It has mipmaps, and its `.meta` says that they are not streamed. */
  unstreamed: boolean;
}

export interface Textures {
  measured: MeasuredTexture[];
  /** The names of those that were not found, or whose size cannot be told. */
  unmeasured: string[];
}

/** The size of a Radiance or OpenEXR image, which Unity imports although pictures do not draw them. */
function hdrSize(head: Buffer): SourceImage | null {
  const text = head.toString('latin1');
  const [, height, width] = /^#\?.*?\n[-+]Y (\d+) [-+]X (\d+)\n/s.exec(text) ?? [];
  if (width) return { width: Number(width), height: Number(height), hasAlpha: false, isHdr: true };
  const name = 'dataWindow\0box2i\0\x10\0\0\0';
  const at = text.indexOf(name) + name.length;
  if (at < name.length || at + 16 > head.length) return null;
  const side = (axis: number): number =>
    Math.max(1, head.readInt32LE(at + 8 + axis * 4) - head.readInt32LE(at + axis * 4) + 1);
  return { width: side(0), height: side(1), hasAlpha: false, isHdr: true };
}

/** The bytes of a texture that Unity takes as it is, on every platform. */
function readyBytes(head: Buffer, fileSize: number): number | null {
  const text = head.toString('latin1');
  if (text.startsWith('DDS ')) return Math.max(0, fileSize - DDS_HEADER_BYTES);
  if (!text.startsWith('%YAML')) return null;
  const field = (name: string): number => Number(new RegExp(`\n  m_${name}: (\\d+)`).exec(text)?.[1]);
  // A render texture has four bytes of colour a texel, as a rule.
  const bytes = text.includes('\nRenderTexture:') ? field('Width') * field('Height') * 4 : field('CompleteImageSize');
  return Number.isFinite(bytes) ? bytes * (text.includes('\nCubemap:') ? 6 : 1) : null;
}

function readSource(path: string, context: ReadContext): SourceImage | number | null {
  try {
    const file = context.open(path);
    for (const length of HEAD_BYTES) {
      const head = Buffer.alloc(Math.min(file.size, length));
      file.readSync(head, 0);
      const found = readyBytes(head, file.size) ?? readImageHeader(head) ?? hdrSize(head);
      if (found !== null) return found;
    }
    // A TIFF often keeps its header at the end.
    return readImageHeader(context.read(path));
  } catch (error) {
    if (error instanceof AssetError) return null;
    throw error;
  }
}

async function importerOf(path: string, context: ReadContext): Promise<UnityMap> {
  if (context.typeOf(`${path}.meta`) !== 'file') return {};
  const { UnityProject } = await import('../../unity/project/project.ts');
  return new UnityProject(dirname(path), context).importerOf(path);
}

async function measure(place: string | ImageSource, context: ReadContext): Promise<MeasuredTexture | string> {
  const isFile = typeof place === 'string';
  const name = basename(isFile ? place : (place.names[0] ?? 'unnamed').replaceAll('\\', '/'));
  const source = isFile ? readSource(place, context) : place.bytes && readImageHeader(place.bytes);
  if (typeof source === 'number') {
    const ready = { bytes: source, longestSide: 0 };
    return { name, pc: ready, mobile: ready, unstreamed: false };
  }
  if (!source) return name;
  const importer = isFile ? await importerOf(place, context) : {};
  const streaming = importer.streamingMipmaps ?? mapOf(importer.mipmaps).streamingMipmaps;
  return {
    name,
    pc: importTexture(source, importer, 'pc'),
    mobile: importTexture(source, importer, 'mobile'),
    unstreamed: hasMipmaps(importer) && !flagOf(streaming, true),
  };
}

/** What each distinct texture of the materials takes in VRChat, from its header and its import settings. */
export async function measureTextures(materials: Material[], context: ReadContext): Promise<Textures> {
  const images = [...new Set(materials.flatMap(imagesOf))];
  const placeOf = (image: ImageSource): string | ImageSource =>
    image.bytes ? image : (locateImage(image, context) ?? image);
  const textures: Textures = { measured: [], unmeasured: [] };
  // Several names may lead to one file.
  for (const place of new Set(images.map(placeOf))) {
    const texture = await measure(place, context);
    if (typeof texture === 'string') textures.unmeasured.push(texture);
    else textures.measured.push(texture);
  }
  return textures;
}
