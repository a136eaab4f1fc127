import { ROTATION, squaredLength } from '../common/rows';

/** For each place of the largest component, the swizzle that moves the last lane there. */
const PLACINGS = memory.data<u32>(
  [
    0x0f0e0d0c, 0x03020100, 0x07060504, 0x0b0a0908, 0x03020100, 0x0f0e0d0c, 0x07060504, 0x0b0a0908, 0x03020100,
    0x07060504, 0x0f0e0d0c, 0x0b0a0908, 0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c,
  ],
  16,
);

/** A unit quaternion from three of its components. The fourth is positive, and goes to lane `missing`. */
export function completeQuaternion(three: v128, missing: u32): v128 {
  const known = f32x4.replace_lane(three, 3, 0);
  const fourth = sqrt<f32>(max<f32>(1 - f32x4.extract_lane(squaredLength(known), 0), 0));
  return i8x16.swizzle(f32x4.replace_lane(known, 3, fourth), v128.load(PLACINGS + (missing << 4)));
}

/** Fills in the w of rows that have x, y and z. */
export function completeRotations(rows: usize, stride: usize, count: u32): void {
  for (const end = rows + count * stride; rows < end; rows += stride) {
    v128.store(rows, completeQuaternion(v128.load(rows, ROTATION + 4), 0), ROTATION);
  }
}

/** The three 10-bit numbers in a word's low 30 bits, highest first. */
export function tenBitLanes(word: u32): v128 {
  const shifted = i32x4.mul(i32x4.splat(word), i32x4(1 << 2, 1 << 12, 1 << 22, 0));
  return i32x4.shr_u(shifted, 22);
}

/** For each place of the largest component, the swizzle that lists the other three. */
const OTHERS = memory.data<u32>(
  [
    0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0, 0x03020100, 0x0b0a0908, 0x0f0e0d0c, 0, 0x03020100, 0x07060504, 0x0f0e0d0c, 0,
    0x03020100, 0x07060504, 0x0b0a0908, 0,
  ],
  16,
);

/** The lane with the greatest magnitude. */
export function largestOf(quaternion: v128): i32 {
  const magnitudes = f32x4.abs(quaternion);
  const pairs = f32x4.max(magnitudes, v128.shuffle<f32>(magnitudes, magnitudes, 1, 0, 3, 2));
  const greatest = f32x4.max(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
  return ctz(i32x4.bitmask(f32x4.eq(magnitudes, greatest)));
}

/** The largest is stored as positive, so where it is not, all signs flip. */
export function threeOthers(quaternion: v128, largest: i32): v128 {
  const flip = i32x4.splat((i32x4.bitmask(quaternion) >> largest) << 31);
  return v128.xor(i8x16.swizzle(quaternion, v128.load(OTHERS + (largest << 4))), flip);
}
