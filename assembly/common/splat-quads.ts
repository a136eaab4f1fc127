// Four plain rows at a time, a lane each.

import { multiplyAdd } from './lanes';

/** Where the values of a plain row lie, in bytes. */
export const SCALE: u32 = 12;
export const ROTATION: u32 = 24;
export const COLOR: u32 = 40;
export const OPACITY: u32 = 52;
export const HARMONICS: u32 = 56;
export const SH_C0: f32 = 0.2820948;

/** The float at `at`, and those of the three rows that follow. */
export function column(at: usize, stride: u32): v128 {
  const pair = v128.load32_lane(at + stride, v128.load32_zero(at), 1);
  return v128.load32_lane(at + 3 * stride, v128.load32_lane(at + 2 * stride, pair, 2), 3);
}

export function storeColumn(at: usize, stride: u32, values: v128): void {
  v128.store32_lane(at, values, 0);
  v128.store32_lane(at + stride, values, 1);
  v128.store32_lane(at + 2 * stride, values, 2);
  v128.store32_lane(at + 3 * stride, values, 3);
}

/** The vector of three floats at `vector`, dotted with each lane's x, y and z. */
export function along(vector: usize, x: v128, y: v128, z: v128): v128 {
  const first = f32x4.mul(x, v128.load32_splat(vector));
  return multiplyAdd(z, v128.load32_splat(vector, 8), multiplyAdd(y, v128.load32_splat(vector, 4), first));
}

export function scaled(value: v128, factor: f32): v128 {
  return f32x4.mul(value, f32x4.splat(factor));
}

export function plus(value: v128, term: f32): v128 {
  return f32x4.add(value, f32x4.splat(term));
}
