/** Where each value lies in a row of the host's `plainLayout`, in bytes. */
export const POSITION: usize = 0;
export const SCALE: usize = 12;
export const ROTATION: usize = 24;
export const COLOR: usize = 40;
export const OPACITY: usize = 52;
export const HARMONICS: usize = 56;

export const SH_C0: f32 = 0.28209479177387814;

/** Stores the first three lanes. */
export function store3(target: usize, values: v128): void {
  v128.store64_lane(target, values, 0);
  v128.store32_lane(target + 8, values, 2);
}

/** The floats at four addresses. */
export function gather4(first: usize, second: usize, third: usize, fourth: usize): v128 {
  const low = v128.load32_lane(second, v128.load32_zero(first), 1);
  return v128.load32_lane(fourth, v128.load32_lane(third, low, 2), 3);
}

/** The floats of a row at the four byte offsets that `offsets` lists. */
export function gatherColumns(row: usize, offsets: usize): v128 {
  return gather4(
    row + load<u32>(offsets),
    row + load<u32>(offsets, 4),
    row + load<u32>(offsets, 8),
    row + load<u32>(offsets, 12),
  );
}

/** The sum of the lanes' squares, in every lane. */
export function squaredLength(vector: v128): v128 {
  const squares = f32x4.mul(vector, vector);
  const pairs = f32x4.add(squares, v128.shuffle<f32>(squares, squares, 1, 0, 3, 2));
  return f32x4.add(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
}

/** A quaternion (w, x, y, z) at length 1. One of no length turns nothing. */
export function unitQuaternion(quaternion: v128): v128 {
  const square = squaredLength(quaternion);
  if (f32x4.extract_lane(square, 0) < 1e-30) return f32x4(1, 0, 0, 0);
  return f32x4.div(quaternion, f32x4.sqrt(square));
}

/** Four floats as bytes, rounded and clamped, in the low lane. */
export function toBytes(values: v128): v128 {
  const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(values));
  const shorts = i16x8.narrow_i32x4_s(whole, whole);
  return i8x16.narrow_i16x8_u(shorts, shorts);
}

/** The four bytes of a word, lowest first, as floats. */
export function fromBytes(word: u32): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(i32x4.splat(word))));
}
