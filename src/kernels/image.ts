import { defineKernels } from './arena.ts';

const openImageKernels = defineKernels<typeof import('#dist/kernels/image.js')>('image');

/** 8-bit sRGB with straight alpha, top row first. */
export interface RgbaImage {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** Pixels as a file or a library lays them out, with no padding between rows. */
export interface RawImage extends RgbaImage {
  channels: 3 | 4;
  blueFirst?: boolean;
  bottomUp?: boolean;
}

/** `raw` as RGBA, averaged down to a size no larger than its own. Only a band of it is copied at a time. */
export function reduceImage(raw: RawImage, width: number, height: number): RgbaImage {
  const { channels, blueFirst = false, bottomUp = false } = raw;
  const sameSize = width === raw.width && height === raw.height;
  if (sameSize && channels === 4 && !blueFirst && !bottomUp) return { width, height, pixels: raw.pixels };

  const mostRows = Math.ceil(raw.height / height);
  const rowBytes = raw.width * channels;
  using arena = openImageKernels(raw.width * (mostRows * 8 + 20));
  const band = arena.allocate(Uint8Array, rowBytes * mostRows + 16);
  const rgbaBand = arena.allocate(Uint8Array, raw.width * mostRows * 4 + 16);
  const sums = arena.allocate(Uint8Array, raw.width * 16 + 16);
  const row = sameSize ? rgbaBand.subarray(0, width * 4) : arena.allocate(Uint8Array, width * 4);
  const pixels = new Uint8Array(width * height * 4);
  for (let y = 0; y < height; y++) {
    const first = Math.floor((y * raw.height) / height);
    const rows = Math.floor(((y + 1) * raw.height) / height) - first;
    band.set(raw.pixels.subarray(first * rowBytes, (first + rows) * rowBytes));
    arena.kernels.convertRow(band.byteOffset, raw.width * rows, channels, blueFirst, rgbaBand.byteOffset);
    if (!sameSize) {
      arena.kernels.reduceRow(rgbaBand.byteOffset, raw.width, rows, sums.byteOffset, row.byteOffset, width);
    }
    pixels.set(row, (bottomUp ? height - 1 - y : y) * width * 4);
  }
  return { width, height, pixels };
}

/** Every mipmap after the image itself, down to one pixel, one after another. */
export function mipmapsOf({ width, height, pixels }: RgbaImage): Uint8Array {
  using arena = openImageKernels(pixels.length * 2 + width * 16);
  const sums = arena.allocate(Uint8Array, width * 16 + 16);
  const chain = arena.allocate(Uint8Array, pixels.length * 2);
  chain.set(pixels);
  let end = pixels.length;
  for (let start = 0; width > 1 || height > 1; ) {
    arena.kernels.halve(chain.byteOffset + start, width, height, sums.byteOffset, chain.byteOffset + end);
    [width, height] = [Math.max(1, width >> 1), Math.max(1, height >> 1)];
    [start, end] = [end, end + width * height * 4];
  }
  return chain.slice(pixels.length, end);
}

/** TGA's run-length packets unpacked to `length` bytes, or null if they end too soon. */
export function expandRuns(packets: Uint8Array, length: number, pixelBytes: number): Uint8Array | null {
  using arena = openImageKernels(packets.length + length);
  const input = arena.adopt(packets);
  const output = arena.allocate(Uint8Array, length + 1024);
  const whole = arena.kernels.expandRuns(input.byteOffset, input.length, output.byteOffset, length, pixelBytes);
  return whole ? output.slice(0, length) : null;
}
