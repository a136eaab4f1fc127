// Operations on four floats at a time. Each is small enough for the compiler to inline.

/** Lanes 0 and 1 of each, in turn. With `zipHigh` and the two joins, it transposes four vectors. */
export function zipLow(first: v128, second: v128): v128 {
  return v128.shuffle<f32>(first, second, 0, 4, 1, 5);
}

export function zipHigh(first: v128, second: v128): v128 {
  return v128.shuffle<f32>(first, second, 2, 6, 3, 7);
}

/** Lanes 0 and 2 of the first, then of the second. */
export function evenLanes(first: v128, second: v128): v128 {
  return v128.shuffle<f32>(first, second, 0, 2, 4, 6);
}

export function oddLanes(first: v128, second: v128): v128 {
  return v128.shuffle<f32>(first, second, 1, 3, 5, 7);
}

export function multiplyAdd(value: v128, factor: v128, addend: v128): v128 {
  return f32x4.add(f32x4.mul(value, factor), addend);
}

/** Rounds to nearest, and leaves the integer in each lane's low 22 bits. One addition on any processor. */
export function roundedBits(value: v128): v128 {
  return f32x4.add(value, f32x4.splat(12582912));
}

export function clampLanes(value: v128, least: f32, most: f32): v128 {
  return f32x4.min(f32x4.max(value, f32x4.splat(least)), f32x4.splat(most));
}
