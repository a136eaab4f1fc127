import { expandRuns, type RawImage } from '../../kernels/image.ts';
import type { ImageHeader } from './header.ts';

const HEADER_BYTES = 18;
const [MAPPED, GREY, RUN_LENGTH] = [1, 3, 8];
const [RIGHT_TO_LEFT, TOP_DOWN] = [16, 32];
const OPAQUE = 0xff000000;

const widen = (fiveBits: number): number => ((fiveBits & 31) << 3) | ((fiveBits & 31) >> 2);

/** A stored colour as BGRA in one word. The attribute bit of 16-bit colours is seldom meant as alpha. */
function colorOf(value: number, bytes: number): number {
  if (bytes === 2) return widen(value) | (widen(value >> 5) << 8) | (widen(value >> 10) << 16) | OPAQUE;
  return bytes === 3 ? value | OPAQUE : value;
}

/** The colour of every value that a pixel of one or two bytes can have. */
function colorTable(bytes: Buffer, pixelBytes: number, entryBytes: number): Uint32Array {
  const table = new Uint32Array(256 ** pixelBytes);
  const type = bytes[2] & ~RUN_LENGTH;
  if (type === GREY)
    return table.map((_, value) => (value & 255) * 0x10101 + (pixelBytes === 2 ? (value >> 8) << 24 : OPAQUE));
  if (type !== MAPPED) return table.map((_, value) => colorOf(value, 2));
  for (let entry = 0; entry < bytes.readUInt16LE(5); entry++) {
    const value = bytes.readUIntLE(HEADER_BYTES + bytes[0] + entry * entryBytes, entryBytes);
    table[bytes.readUInt16LE(3) + entry] = colorOf(value, entryBytes);
  }
  return table;
}

function lookUp(values: Uint8Array, pixelBytes: number, table: Uint32Array): Uint8Array {
  const colors = new Uint32Array(values.length / pixelBytes);
  for (let pixel = 0; pixel < colors.length; pixel++) {
    colors[pixel] = table[pixelBytes === 1 ? values[pixel] : values[pixel * 2] | (values[pixel * 2 + 1] << 8)];
  }
  return new Uint8Array(colors.buffer);
}

function mirrorRows({ pixels, width, height, channels }: RawImage): Uint8Array {
  const mirrored = new Uint8Array(pixels.length);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const from = (pixel + width - 1 - 2 * (pixel % width)) * channels;
    for (let channel = 0; channel < channels; channel++) mirrored[pixel * channels + channel] = pixels[from + channel];
  }
  return mirrored;
}

/**
 * Uncompressed true colour, which most files are, comes back as a view of `bytes`. The libraries decode a
 * pixel at a time in JavaScript, which `npm run bench -- avatars` shows to be several times slower.
 */
export function decodeTga(bytes: Buffer, { width, height }: ImageHeader): RawImage {
  const pixelBytes = Math.ceil(bytes[16] / 8);
  const entryBytes = Math.ceil(bytes[7] / 8);
  const body = bytes.subarray(HEADER_BYTES + bytes[0] + bytes[1] * bytes.readUInt16LE(5) * entryBytes);
  const length = width * height * pixelBytes;
  const packed = (bytes[2] & RUN_LENGTH) !== 0;
  // One packet covers at most 128 pixels.
  const fits = length <= body.length * (packed ? 128 : 1);
  const values = fits && (packed ? expandRuns(body, length, pixelBytes) : body.subarray(0, length));
  if (!values) throw new Error('its pixels end too soon');

  const raw: RawImage = {
    width,
    height,
    pixels: pixelBytes > 2 ? values : lookUp(values, pixelBytes, colorTable(bytes, pixelBytes, entryBytes)),
    channels: pixelBytes === 3 ? 3 : 4,
    blueFirst: true,
    bottomUp: (bytes[17] & TOP_DOWN) === 0,
  };
  return bytes[17] & RIGHT_TO_LEFT ? { ...raw, pixels: mirrorRows(raw) } : raw;
}
