export type ImageFormat = 'png' | 'jpeg' | 'webp' | 'gif' | 'tiff' | 'tga' | 'bmp' | 'psd';

/** The extensions that such files have, the likeliest first. */
export const IMAGE_EXTENSIONS = ['.png', '.jpg', '.jpeg', '.tga', '.psd', '.tif', '.tiff', '.bmp', '.webp', '.gif'];

export interface ImageHeader {
  format: ImageFormat;
  width: number;
  height: number;
  /** It has room for alpha, which may still be opaque throughout. */
  hasAlpha: boolean;
}

type Size = Omit<ImageHeader, 'format'>;

function pngSize(bytes: Buffer): Size {
  let hasAlpha = (bytes.readUInt8(25) & 4) !== 0;
  for (let at = 8; !hasAlpha && at + 8 <= bytes.length; at += bytes.readUInt32BE(at) + 12) {
    const chunk = bytes.toString('latin1', at + 4, at + 8);
    if (chunk === 'IDAT') break;
    hasAlpha = chunk === 'tRNS';
  }
  return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20), hasAlpha };
}

function jpegSize(bytes: Buffer): Size | null {
  for (let at = 2; at >= 0; at = bytes.indexOf(0xff, at)) {
    const marker = bytes.readUInt8(at + 1);
    const startsFrame = marker >> 4 === 0xc && marker !== 0xc4 && marker !== 0xc8 && marker !== 0xcc;
    if (startsFrame) return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5), hasAlpha: false };
    at += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return null;
}

function webpSize(bytes: Buffer): Size {
  const variant = bytes.toString('latin1', 12, 16);
  if (variant === 'VP8X') {
    const hasAlpha = (bytes[20] & 16) !== 0;
    return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1, hasAlpha };
  }
  if (variant === 'VP8L') {
    const bits = bytes.readUInt32LE(21);
    return { width: (bits & 0x3fff) + 1, height: ((bits >> 14) & 0x3fff) + 1, hasAlpha: ((bits >> 28) & 1) === 1 };
  }
  return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff, hasAlpha: false };
}

function tiffSize(bytes: Buffer): Size {
  const [WIDTH, HEIGHT, EXTRA_SAMPLES, SHORT] = [256, 257, 338, 3];
  const little = bytes[0] === 0x49;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const directory = view.getUint32(4, little);
  const tags = new Map<number, number>();
  for (let entry = 0; entry < view.getUint16(directory, little); entry++) {
    const at = directory + 2 + entry * 12;
    const isShort = view.getUint16(at + 2, little) === SHORT;
    tags.set(view.getUint16(at, little), isShort ? view.getUint16(at + 8, little) : view.getUint32(at + 8, little));
  }
  return { width: tags.get(WIDTH) ?? 0, height: tags.get(HEIGHT) ?? 0, hasAlpha: tags.has(EXTRA_SAMPLES) };
}

function gifSize(bytes: Buffer): Size {
  return { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8), hasAlpha: true };
}

function bmpSize(bytes: Buffer): Size {
  return { width: bytes.readInt32LE(18), height: Math.abs(bytes.readInt32LE(22)), hasAlpha: bytes[28] === 32 };
}

function psdSize(bytes: Buffer): Size {
  return { width: bytes.readUInt32BE(18), height: bytes.readUInt32BE(14), hasAlpha: bytes.readUInt16BE(12) > 3 };
}

/** TGA has no signature, so its header's fields must make sense together. */
function tgaSize(bytes: Buffer): Size | null {
  const [, mapped, type] = bytes;
  const bits = bytes.readUInt8(16);
  const typeFits = (type & 7) === 1 ? mapped === 1 : mapped <= 1 && [2, 3, 10, 11].includes(type);
  if (!typeFits || type > 11 || ![8, 15, 16, 24, 32].includes(bits)) return null;
  return { width: bytes.readUInt16LE(12), height: bytes.readUInt16LE(14), hasAlpha: bits === 32 };
}

const FORMATS: [ImageFormat, signature: RegExp, (bytes: Buffer) => Size | null][] = [
  ['png', /^\x89PNG/, pngSize],
  ['jpeg', /^\xff\xd8\xff/, jpegSize],
  ['webp', /^RIFF.{4}WEBP/s, webpSize],
  ['gif', /^GIF8/, gifSize],
  ['tiff', /^(II\*\0|MM\0\*)/, tiffSize],
  ['psd', /^8BPS/, psdSize],
  ['bmp', /^BM/, bmpSize],
  ['tga', /^/, tgaSize],
];

/** An image's format and size, from its content and without decoding it. Null if it is no image that we read. */
export function readImageHeader(data: Uint8Array): ImageHeader | null {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const start = bytes.toString('latin1', 0, 12);
  try {
    for (const [format, signature, readSize] of FORMATS) {
      const size = signature.test(start) ? readSize(bytes) : null;
      if (size && size.width > 0 && size.height > 0) return { format, ...size };
    }
  } catch (error) {
    // The header is cut short, or points past the end.
    if (!(error instanceof RangeError)) throw error;
  }
  return null;
}
