import type { ImageHeader } from '../../formats/image/header.ts';
import { flagOf, listOf, mapOf, numberOf, type UnityMap } from '../../formats/unity-yaml/values.ts';
import type { Platform } from '../rank.ts';

export type SourceImage = Omit<ImageHeader, 'format'> & { isHdr?: boolean };

/** A texture as Unity's importer leaves it for one platform. */
export interface ImportedTexture {
  bytes: number;
  longestSide: number;
}

const BUILD_TARGETS = { pc: 'Standalone', mobile: 'Android' };
const DEFAULT_MAX_SIDE = 2048;
const WITH_MIPMAPS = 4 / 3;
const QUALITY = { none: 0, normal: 1, high: 2, low: 3 };
const TYPE = { normalMap: 1, singleChannel: 10 };
const ALPHA = { fromImage: 1, fromGrey: 2 };
const CUBE = 2;

const astc = (block: number): number => 128 / block ** 2;

/** Bits a texel, by the numbers of Unity's `TextureImporterFormat`. A GPU pads RGB24 to 32 bits. */
const FORMAT_BITS: [bits: number, formats: number[]][] = [
  [2, [30, 31]],
  [4, [10, 26, 28, 32, 33, 34, 41, 42, 45, 46, 64]],
  [8, [1, 12, 24, 25, 27, 29, 43, 44, 47, 63, 65]],
  [16, [2, 7, 9, 13, 15, 62]],
  [32, [3, 4, 5, 16, 18, 22, 72]],
  [64, [17, 19, 73, 74]],
  [128, [20]],
  ...[4, 5, 6, 8, 10, 12].map((block, at): [number, number[]] => [astc(block), [48 + at, 54 + at, 66 + at]]),
];

/** By the importer's Non-Power of 2: none, nearest, larger and smaller. */
const TO_POWER_OF_TWO: ((side: number) => number)[] = [
  (side) => side,
  (side) => 2 ** Math.floor(Math.log2((side * 4) / 3)),
  (side) => 2 ** Math.ceil(Math.log2(side)),
  (side) => 2 ** Math.floor(Math.log2(side)),
];

export const hasMipmaps = (importer: UnityMap): boolean => flagOf(mapOf(importer.mipmaps).enableMipMap, true);

function settingsFor(importer: UnityMap, platform: Platform): UnityMap {
  const entries = listOf(importer.platformSettings).map(mapOf);
  return (
    entries.find(
      ({ buildTarget, overridden }) => buildTarget === BUILD_TARGETS[platform] && flagOf(overridden, false),
    ) ??
    entries.find(({ buildTarget }) => buildTarget === 'DefaultTexturePlatform') ?? {
      maxTextureSize: importer.maxTextureSize,
    }
  );
}

/** The format that Unity picks. VRChat's SDK sets Android to ASTC. */
function automaticBits(image: SourceImage, importer: UnityMap, quality: number, platform: Platform): number {
  const type = numberOf(importer.textureType);
  const isGrey = type === TYPE.singleChannel;
  // One channel that is taken from alpha is never compressed.
  if (isGrey && (quality === QUALITY.none || numberOf(importer.singleChannelComponent) === 0)) return 8;
  if (isGrey) return 4;
  if (quality === QUALITY.none) return image.isHdr ? 64 : 32;
  if (platform === 'mobile') return astc(quality === QUALITY.high ? 4 : quality === QUALITY.low ? 8 : 6);
  const alpha = numberOf(importer.alphaUsage, ALPHA.fromImage);
  const hasAlpha = alpha === ALPHA.fromGrey || (alpha === ALPHA.fromImage && image.hasAlpha);
  return quality === QUALITY.high || hasAlpha || image.isHdr || type === TYPE.normalMap ? 8 : 4;
}

/** A cube map's image is a row or a cross of its faces, a panorama or a mirror ball. */
function faceOf({ width, height }: SourceImage): number {
  const [long, short] = [Math.max(width, height), Math.min(width, height)];
  return TO_POWER_OF_TWO[1](Math.max(1, long >= short * 6 ? short : long / (long > short ? 4 : 2)));
}

/** `importer` is from the image's `.meta`. Where it is empty, these are Unity's defaults. */
export function importTexture(image: SourceImage, importer: UnityMap, platform: Platform): ImportedTexture {
  const settings = settingsFor(importer, platform);
  const isCube = numberOf(importer.textureShape) === CUBE;
  const rescale = TO_POWER_OF_TWO[numberOf(importer.nPOTScale, 1)] ?? TO_POWER_OF_TWO[1];
  const whole = isCube ? [faceOf(image), faceOf(image)] : [image.width, image.height].map(rescale);
  const shrink = Math.max(1, Math.max(...whole) / Math.max(1, numberOf(settings.maxTextureSize, DEFAULT_MAX_SIDE)));
  const sides = whole.map((side) => Math.max(1, Math.round(side / shrink)));

  const mipmapped = hasMipmaps(importer);
  const format = numberOf(settings.textureFormat, -1);
  const chosen = FORMAT_BITS.find(([, formats]) => formats.includes(format))?.[0];
  let bits = chosen ?? automaticBits(image, importer, numberOf(settings.textureCompression, QUALITY.normal), platform);
  const fitsBlocks = (side: number): boolean =>
    mipmapped ? Number.isInteger(Math.log2(side)) : platform === 'mobile' || side % 4 === 0;
  // Unity leaves a texture uncompressed if its size does not suit the blocks.
  if (bits <= 8 && numberOf(importer.textureType) !== TYPE.singleChannel && !sides.every(fitsBlocks)) bits = 32;
  const texels = sides[0] * sides[1] * (isCube ? 6 : 1) * (mipmapped ? WITH_MIPMAPS : 1);
  return { bytes: Math.round((texels * bits) / 8), longestSide: Math.max(...sides) };
}
