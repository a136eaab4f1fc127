import { exp4 } from '../common/exp-log';
import { fromBytes, HARMONICS, POSITION, ROTATION, squaredLength, store3 } from '../common/rows';
import { completeQuaternion } from './rotations';

/** An RGBA pixel. An image with three channels is opaque. */
function pixelAt(pixels: usize, channels: u32, index: u32): u32 {
  return load<u32>(pixels + index * channels) | select<u32>(0xff000000, 0, channels === 3);
}

/** `range` holds the least logarithmic position, then the size of a 16-bit step: four floats each. */
export function decodeSogPositions(
  low: usize,
  lowChannels: u32,
  high: usize,
  highChannels: u32,
  range: usize,
  count: u32,
  rows: usize,
  stride: usize,
): void {
  const least = v128.load(range);
  const step = v128.load(range, 16);
  for (let index: u32 = 0; index < count; index++, rows += stride) {
    const coarse = f32x4.mul(fromBytes(pixelAt(high, highChannels, index)), f32x4.splat(256));
    const steps = f32x4.add(coarse, fromBytes(pixelAt(low, lowChannels, index)));
    const logarithm = f32x4.add(least, f32x4.mul(steps, step));
    const magnitude = f32x4.sub(exp4(f32x4.abs(logarithm)), f32x4.splat(1));
    store3(rows + POSITION, v128.bitselect(logarithm, magnitude, i32x4.splat(0x80000000)));
  }
}

/** Looks each of a pixel's bytes up in its channel's table of 256 floats, and stores all four. */
export function lookUpPixels(
  pixels: usize,
  channels: u32,
  tables: usize,
  count: u32,
  target: usize,
  stride: usize,
): void {
  for (let index: u32 = 0; index < count; index++, target += stride) {
    const pixel = pixelAt(pixels, channels, index);
    store<f32>(target, load<f32>(tables + ((pixel & 255) << 2)));
    store<f32>(target, load<f32>(tables + (((pixel >> 8) & 255) << 2), 1024), 4);
    store<f32>(target, load<f32>(tables + (((pixel >> 16) & 255) << 2), 2048), 8);
    store<f32>(target, load<f32>(tables + ((pixel >> 24) << 2), 3072), 12);
  }
}

/** Versions 1 and 2: the three smallest components, and in alpha 252 plus the place of the largest. */
function fromSmallestThree(pixel: u32): v128 {
  const largest = (pixel >> 24) - 252;
  if (largest > 3) return f32x4(1, 0, 0, 0);
  const three = f32x4.sub(f32x4.mul(fromBytes(pixel), f32x4.splat(1.41421356 / 255)), f32x4.splat(0.70710678));
  return completeQuaternion(three, largest);
}

/** Version 3: the axis, at a length of 1 for a half turn. */
function fromAxis(pixel: u32): v128 {
  const lanes = f32x4.mul(f32x4.sub(fromBytes(pixel << 8), f32x4.splat(128)), f32x4.splat(1.57079633 / 127));
  const axis = f32x4.replace_lane(lanes, 0, 0);
  // Taylor series, in the squared half angle, of its cosine (lane 0) and of its sine over itself.
  const square = squaredLength(axis);
  let series = f32x4(1.0 / 479001600, 1.0 / 6227020800, 1.0 / 6227020800, 1.0 / 6227020800);
  series = f32x4.sub(f32x4(1.0 / 3628800, 1.0 / 39916800, 1.0 / 39916800, 1.0 / 39916800), f32x4.mul(series, square));
  series = f32x4.sub(f32x4(1.0 / 40320, 1.0 / 362880, 1.0 / 362880, 1.0 / 362880), f32x4.mul(series, square));
  series = f32x4.sub(f32x4(1.0 / 720, 1.0 / 5040, 1.0 / 5040, 1.0 / 5040), f32x4.mul(series, square));
  series = f32x4.sub(f32x4(1.0 / 24, 1.0 / 120, 1.0 / 120, 1.0 / 120), f32x4.mul(series, square));
  series = f32x4.sub(f32x4(1.0 / 2, 1.0 / 6, 1.0 / 6, 1.0 / 6), f32x4.mul(series, square));
  series = f32x4.sub(f32x4.splat(1), f32x4.mul(series, square));
  return f32x4.mul(series, f32x4.replace_lane(axis, 0, 1));
}

export function decodeSogRotations(
  pixels: usize,
  channels: u32,
  asAxis: bool,
  count: u32,
  rows: usize,
  stride: usize,
): void {
  for (let index: u32 = 0; index < count; index++, rows += stride) {
    const pixel = pixelAt(pixels, channels, index);
    v128.store(rows, asAxis ? fromAxis(pixel) : fromSmallestThree(pixel), ROTATION);
  }
}

/** The palette of harmonics. The host writes it as words. */
@unmanaged
class Palette {
  pixels: u32;
  channels: u32;
  entries: u32;
  /** Pixels an entry, and how many of them a row takes. */
  entryLength: u32;
  coefficients: u32;
  /** Which bits of a label's pixel number its entry. */
  labelMask: u32;
  codebook: u32;
}

export function decodeSogHarmonics(
  labels: usize,
  labelChannels: u32,
  paletteRecord: usize,
  count: u32,
  rows: usize,
  stride: usize,
): void {
  const palette = changetype<Palette>(paletteRecord);
  const pixels = palette.pixels;
  const channels = palette.channels;
  const entries = palette.entries;
  const entryBytes = palette.entryLength * channels;
  const labelMask = palette.labelMask;
  const codebook = palette.codebook;
  const channelBytes = palette.coefficients << 2;
  const labelsEnd = labels + count * labelChannels;

  // Entries are scattered over megabytes. Touched in a tight loop, many come from memory at once.
  let touched: u32 = 0;
  for (let at = labels; at < labelsEnd; at += labelChannels) {
    const entry = pixels + min(load<u32>(at) & labelMask, entries - 1) * entryBytes;
    touched += load<u8>(entry) + load<u8>(entry + entryBytes - 1);
  }
  store<u32>(rows, touched, HARMONICS);

  for (; labels < labelsEnd; labels += labelChannels, rows += stride) {
    const label = load<u32>(labels) & labelMask;
    let red = rows + HARMONICS;
    if (label >= entries) {
      memory.fill(red, 0, 3 * channelBytes);
      continue;
    }
    for (let at = pixels + label * entryBytes, end = red + channelBytes; red < end; red += 4, at += channels) {
      const pixel = load<u32>(at);
      const redValue = load<u32>(codebook + ((pixel << 2) & 1020));
      const greenValue = load<u32>(codebook + ((pixel >> 6) & 1020));
      const blueValue = load<u32>(codebook + ((pixel >> 14) & 1020));
      store<u32>(red, redValue);
      store<u32>(red + channelBytes, greenValue);
      store<u32>(red + 2 * channelBytes, blueValue);
    }
  }
}
