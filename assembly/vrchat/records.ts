// Packs plain rows into the planes that src/formats/vrchat/layout.ts describes.

import { sigmoid4 } from '../common/exp-log';
import { clampLanes, roundedBits } from '../common/lanes';
import { COLOR, HARMONICS, plus, ROTATION, SCALE, SH_C0, scaled } from '../common/splat-quads';
import { dot } from '../common/vectors';

@unmanaged
class Packing {
  stride: u32;
  coefficients: u32;
  /** From one plane to the next. */
  planeBytes: u32;
  positionSteps: f32;
  sizeSteps: f32;
  sizeZero: f32;
  turnSteps: f32;
  opacitySteps: f32;
  harmonicSteps: f32;
  colorZero: f32;
  colorSteps: f32;
}

/** Rounds each lane to a byte. */
function bytesOf(values: v128): u32 {
  const bits = roundedBits(clampLanes(values, 0, 255));
  return i32x4.extract_lane(i8x16.shuffle(bits, bits, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0);
}

/** Three bytes of `low`, and the lowest of `top`. */
function texel(low: u32, top: u32): u32 {
  return (low & 0xffffff) | (top << 24);
}

/** A half turn about its own axis leaves a splat as it is. Of those four quaternions, x, y and z of the one with most w. */
function leastTurn(row: usize): v128 {
  const turn = v128.load(row, ROTATION);
  const x = abs(f32x4.extract_lane(turn, 1));
  const y = abs(f32x4.extract_lane(turn, 2));
  const z = abs(f32x4.extract_lane(turn, 3));
  const most = max(max(abs(f32x4.extract_lane(turn, 0)), x), max(y, z));
  let best = v128.shuffle<f32>(turn, turn, 1, 2, 3, 0);
  if (most === x) best = f32x4.mul(v128.shuffle<f32>(turn, turn, 0, 3, 2, 1), f32x4(1, 1, -1, -1));
  else if (most === y) best = f32x4.mul(v128.shuffle<f32>(turn, turn, 3, 0, 1, 2), f32x4(-1, 1, 1, -1));
  else if (most === z) best = f32x4.mul(v128.shuffle<f32>(turn, turn, 2, 1, 0, 3), f32x4(1, -1, 1, -1));
  const length = sqrt(dot(best, best) + most * most);
  return scaled(best, copysign<f32>(1 / max<f32>(length, 1e-30), f32x4.extract_lane(best, 3)));
}

/** Writes the block's origin and step, which suits its typical splat unless its width needs a longer one. */
function frameBlock(packing: Packing, rows: usize, end: usize, block: usize): void {
  let least = f32x4.splat(Infinity);
  let greatest = f32x4.splat(-Infinity);
  let widths: f32 = 0;
  let longest: f32 = -30;
  for (let row = rows; row < end; row += packing.stride) {
    least = f32x4.min(least, v128.load(row));
    greatest = f32x4.max(greatest, v128.load(row));
    const first = load<f32>(row, SCALE);
    const second = load<f32>(row, SCALE + 4);
    const third = load<f32>(row, SCALE + 8);
    widths += max<f32>(-30, max(min(first, second), min(max(first, second), third)));
    longest = max(longest, min<f32>(30, max(max(first, second), third)));
  }
  const sides = f32x4.sub(greatest, least);
  const extent = max(max(f32x4.extract_lane(sides, 0), f32x4.extract_lane(sides, 1)), f32x4.extract_lane(sides, 2));
  const typical = Mathf.exp(min<f32>(30, widths / <f32>((end - rows) / packing.stride))) / packing.positionSteps;
  const forLongest = Mathf.exp(longest) / Mathf.pow(2, (255 - packing.sizeZero) / packing.sizeSteps);
  v128.store(block, f32x4.replace_lane(least, 3, max(max(typical, forLongest), extent / 16e6)));
}

function packHarmonics(packing: Packing, row: usize, target: usize): void {
  const channelBytes: u32 = 4 * packing.coefficients;
  const channelPlanes = ((packing.coefficients + 3) >> 2) * packing.planeBytes;
  for (let at: u32 = 0; at < channelBytes; at += 16, target += packing.planeBytes) {
    const isThere = i32x4.lt_u(i32x4(0, 4, 8, 12), i32x4.splat(channelBytes - at));
    const gain = packing.harmonicSteps / 4;
    const red = scaled(v128.and(v128.load(row + at, HARMONICS), isThere), gain);
    const green = scaled(v128.and(v128.load(row + at + channelBytes, HARMONICS), isThere), 2 * gain);
    const blue = scaled(v128.and(v128.load(row + at + 2 * channelBytes, HARMONICS), isThere), gain);
    const outer = f32x4.add(red, blue);
    store<u32>(target, bytesOf(plus(f32x4.add(green, outer), 128)));
    store<u32>(target + channelPlanes, bytesOf(plus(scaled(f32x4.sub(red, blue), 2), 128)));
    store<u32>(target + 2 * channelPlanes, bytesOf(plus(f32x4.sub(green, outer), 128)));
  }
}

/** Packs one block of `count` rows. `target` is its place in the first plane. */
export function packBlock(record: usize, rows: usize, count: u32, block: usize, target: usize): void {
  const packing = changetype<Packing>(record);
  const end = rows + count * packing.stride;
  const plane = packing.planeBytes;
  frameBlock(packing, rows, end, block);
  const origin = v128.load(block);
  const step = load<f32>(block, 12);
  const sizeGain = packing.sizeSteps / Mathf.LN2;
  const sizeBias = packing.sizeZero - Mathf.log(step) * sizeGain;
  for (let row = rows; row < end; row += packing.stride, target += 4) {
    const steps = i32x4.trunc_sat_f32x4_s(f32x4.nearest(scaled(f32x4.sub(v128.load(row), origin), 1 / step)));
    const place = i8x16.shuffle(steps, steps, 0, 4, 8, 0, 1, 5, 9, 0, 2, 6, 10, 0, 0, 0, 0, 0);
    const highest = <u32>i32x4.extract_lane(place, 2);
    const look = v128.load(row, COLOR);
    const opacity = bytesOf(scaled(f32x4.sqrt(sigmoid4(look)), packing.opacitySteps)) >> 24;
    const rgb = bytesOf(plus(scaled(look, SH_C0 * packing.colorSteps), packing.colorSteps / 2 + packing.colorZero));
    // Red and blue as their difference from green pack smaller.
    const green = (rgb >> 8) & 255;
    const color = ((rgb - green + 128) & 255) | (green << 8) | ((((rgb >> 16) - green + 128) & 255) << 16);
    store<u32>(target, texel(i32x4.extract_lane(place, 0), 0));
    store<u32>(target + plane, texel(i32x4.extract_lane(place, 1), highest));
    store<u32>(
      target + 2 * plane,
      texel(bytesOf(plus(scaled(v128.load(row, SCALE), sizeGain), sizeBias)), highest >> 8),
    );
    store<u32>(target + 3 * plane, texel(bytesOf(plus(scaled(leastTurn(row), packing.turnSteps), 128)), highest >> 16));
    store<u32>(target + 4 * plane, texel(color, opacity));
    packHarmonics(packing, row, target + 5 * plane);
  }
}
