// Writes the RGBA pixels of a SOG of version 2 from plain rows, which `order` lists by number.

import { log4, sigmoid4 } from '../common/exp-log';
import { OPACITY, POSITION, ROTATION, toBytes, unitQuaternion } from '../common/rows';
import { binOf } from './codebook';
import { largestOf } from './rotations';

/** sign(p) ln(1 + |p|). */
function squeezed(row: usize): v128 {
  const position = v128.load(row, POSITION);
  return v128.bitselect(position, log4(f32x4.add(f32x4.abs(position), f32x4.splat(1))), i32x4.splat(0x80000000));
}

/** Also writes the least and the greatest squeezed position to `range`, four floats each. */
export function packSogPositions(
  rows: usize,
  stride: usize,
  order: usize,
  count: u32,
  range: usize,
  low: usize,
  high: usize,
): void {
  let least = f32x4.splat(Infinity);
  let most = f32x4.splat(-Infinity);
  for (let row = rows; row < rows + count * stride; row += stride) {
    least = f32x4.pmin(least, squeezed(row));
    most = f32x4.pmax(most, squeezed(row));
  }
  v128.store(range, least);
  v128.store(range, most, 16);
  const gain = f32x4.div(f32x4.splat(65535), f32x4.pmax(f32x4.sub(most, least), f32x4.splat(1e-30)));
  for (let at: usize = 0; at < count << 2; at += 4) {
    const exact = f32x4.mul(f32x4.sub(squeezed(rows + load<u32>(order + at) * stride), least), gain);
    const steps = i32x4.replace_lane(i32x4.trunc_sat_f32x4_s(f32x4.nearest(exact)), 3, 0xffff);
    const bytes = i8x16.shuffle(steps, steps, 0, 4, 8, 12, 1, 5, 9, 13, 0, 0, 0, 0, 0, 0, 0, 0);
    v128.store32_lane(low + at, bytes, 0);
    v128.store32_lane(high + at, bytes, 1);
  }
}

/** A half turn about one of its own axes leaves a splat as it was. One of those makes w the largest, which saves two bits. */
function withLargestW(turn: v128): v128 {
  const largest = largestOf(turn);
  if (largest === 1) turn = f32x4.mul(v128.shuffle<f32>(turn, turn, 1, 0, 3, 2), f32x4(-1, 1, 1, -1));
  if (largest === 2) turn = f32x4.mul(v128.shuffle<f32>(turn, turn, 2, 3, 0, 1), f32x4(-1, -1, 1, 1));
  if (largest === 3) turn = f32x4.mul(v128.shuffle<f32>(turn, turn, 3, 2, 1, 0), f32x4(-1, 1, -1, 1));
  return f32x4.extract_lane(turn, 0) < 0 ? f32x4.neg(turn) : turn;
}

export function packSogRotations(rows: usize, stride: usize, order: usize, count: u32, pixels: usize): void {
  for (let at: usize = 0; at < count << 2; at += 4) {
    const turn = withLargestW(unitQuaternion(v128.load(rows + load<u32>(order + at) * stride, ROTATION)));
    const steps = f32x4.mul(v128.shuffle<f32>(turn, turn, 1, 2, 3, 0), f32x4(180.312229, 180.312229, 180.312229, 0));
    v128.store32_lane(pixels + at, toBytes(f32x4.add(steps, f32x4(127.5, 127.5, 127.5, 252))), 0);
  }
}

function pixelOf(values: usize, step: usize, codes: usize): u32 {
  const red = <u32>load<u8>(codes + binOf(load<f32>(values)));
  const green = <u32>load<u8>(codes + binOf(load<f32>(values + step)));
  return red | (green << 8) | ((<u32>load<u8>(codes + binOf(load<f32>(values + 2 * step)))) << 16) | 0xff000000;
}

/** Three values from `field` on, by the `codes` of their bins, and with `hasAlpha` the opacity. */
export function packSogCodes(
  rows: usize,
  stride: usize,
  order: usize,
  count: u32,
  field: usize,
  codes: usize,
  hasAlpha: bool,
  pixels: usize,
): void {
  for (let at: usize = 0; at < count << 2; at += 4) {
    const row = rows + load<u32>(order + at) * stride;
    store<u32>(pixels + at, pixelOf(row + field, 4, codes));
    if (!hasAlpha) continue;
    v128.store8_lane(
      pixels + at + 3,
      toBytes(f32x4.mul(sigmoid4(v128.load32_splat(row, OPACITY)), f32x4.splat(255))),
      0,
    );
  }
}

/** An entry has all of red's coefficients, then green's and blue's. A pixel has one of each. */
export function packSogPalette(entries: usize, count: u32, coefficients: u32, codes: usize, pixels: usize): void {
  for (let entry: u32 = 0; entry < count; entry++, entries += 8 * coefficients) {
    for (const end = entries + (coefficients << 2); entries < end; entries += 4, pixels += 4) {
      store<u32>(pixels, pixelOf(entries, coefficients << 2, codes));
    }
  }
}
