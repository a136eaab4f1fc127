import { firstThree, swatchAt } from './record';

// `frame` is three vectors: the centre of the part, the factor from there to grid steps, and the log
// size that a size byte of 0 stands for.

/** The rounded lanes of (value - origin) x factor. */
function steps(values: v128, origin: v128, factor: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(f32x4.sub(firstThree(values), origin), factor)));
}

/** Writes each member's 16-byte pixel. */
export function encodeImage(swatches: usize, members: usize, count: u32, frame: usize, target: usize): void {
  const center = v128.load(frame);
  const toGrid = v128.load(frame, 16);
  const leastSize = v128.load(frame, 32);
  const toSizeByte = f32x4.splat(32);
  const leastWords = i16x8(-32768, -32768, -32768, 0, 0, 0, 0, 0);
  const greatestWords = i16x8(32767, 32767, 32767, 0, 255, 255, 255, 0);
  const fromWords = i8x16(0, 1, 2, 3, 4, 5, 8, 10, 12, -1, -1, -1, -1, -1, -1, -1);
  for (const end = members + 4 * count; members < end; members += 4, target += 16) {
    const swatch = swatchAt(swatches, members);
    const place = v128.load(swatch);
    const shape = v128.load(swatch, 16);
    const words = i16x8.narrow_i32x4_s(steps(place, center, toGrid), steps(shape, leastSize, toSizeByte));
    const bytes = i8x16.swizzle(i16x8.min_s(i16x8.max_s(words, leastWords), greatestWords), fromWords);
    const tail = v128.and(v128.shuffle<u32>(shape, place, 2, 6, 3, 7), i32x4(0, 0, -1, -1));
    v128.store(target, v128.or(bytes, tail));
  }
}

/** A swatch's place on the grid, in the first three 16-bit lanes, counted from the box's low corner. */
function gridWords(swatch: usize, center: v128, toGrid: v128): v128 {
  const place = steps(v128.load(swatch), center, toGrid);
  return v128.xor(i16x8.narrow_i32x4_s(place, place), i16x8.splat(-32768));
}

/** Writes the members' grid x, y and z as unsigned 16-bit keys, to three lists that are `gap` bytes apart. */
export function axisKeys(swatches: usize, members: usize, count: u32, frame: usize, keys: usize, gap: usize): void {
  const center = v128.load(frame);
  const toGrid = v128.load(frame, 16);
  for (const end = members + 4 * count; members < end; members += 4, keys += 2) {
    const words = gridWords(swatchAt(swatches, members), center, toGrid);
    v128.store16_lane(keys, words, 0);
    v128.store16_lane(keys + gap, words, 1);
    v128.store16_lane(keys + 2 * gap, words, 2);
  }
}

function spread(bits: v128, shift: i32, mask: i32): v128 {
  return v128.and(v128.or(bits, i32x4.shl(bits, shift)), i32x4.splat(mask));
}

/** Writes 16 bits, from `shift` up, of each member's 30-bit place along the Morton curve. */
export function mortonKeys(swatches: usize, members: usize, count: u32, frame: usize, shift: u32, keys: usize): void {
  const center = v128.load(frame);
  const toGrid = v128.load(frame, 16);
  for (const end = members + 4 * count; members < end; members += 4, keys += 2) {
    const cell = i32x4.shr_u(i32x4.extend_low_i16x8_u(gridWords(swatchAt(swatches, members), center, toGrid)), 6);
    const bits = spread(spread(spread(spread(cell, 16, 0x030000ff), 8, 0x0300f00f), 4, 0x030c30c3), 2, 0x09249249);
    const code = i32x4.extract_lane(bits, 0) | (i32x4.extract_lane(bits, 1) << 1) | (i32x4.extract_lane(bits, 2) << 2);
    store<u16>(keys, code >>> shift);
  }
}
