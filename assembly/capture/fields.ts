import { log4 } from '../common/exp-log';
import { gather4, store3 } from '../common/rows';

/** How the four lanes hold their numbers once they are swizzled. The host has the same list. */
const SIGNED = 0;
const UNSIGNED = 1;
const HALF = 2;
const DOUBLE = 3;

/** The logit of a fully opaque splat. Its sigmoid is exactly 1, and unlike infinity every reader takes it. */
const OPAQUE: f32 = 40;

export function fromHalves(halves: v128): v128 {
  const bits = i32x4.shl(v128.and(halves, i32x4.splat(0x7fff)), 13);
  const magnitude = f32x4.mul(bits, i32x4.splat(0x77800000));
  const notFinite = v128.and(i32x4.gt_s(bits, i32x4.splat(0x0f7fffff)), f32x4.splat(Infinity));
  return v128.or(v128.or(magnitude, notFinite), i32x4.shl(i32x4.shr_u(halves, 15), 31));
}

/**
 * Turns up to four stored numbers of each of `count` records into adjacent floats of a row. `field`
 * holds a swizzle, which picks each lane's bytes from the 16 at `source`, then four gains and four biases.
 */
export function readField(
  source: usize,
  sourceStride: usize,
  count: u32,
  field: usize,
  storage: i32,
  lanes: i32,
  target: usize,
  targetStride: usize,
): void {
  const swizzle = v128.load(field);
  const gain = v128.load(field, 16);
  const bias = v128.load(field, 32);
  const wideGain = f64x2.promote_low_f32x4(gain);
  const wideBias = f64x2.promote_low_f32x4(bias);
  for (const end = target + count * targetStride; target < end; source += sourceStride, target += targetStride) {
    let values = i8x16.swizzle(v128.load(source), swizzle);
    if (storage === SIGNED) values = f32x4.convert_i32x4_s(values);
    else if (storage === HALF) values = fromHalves(values);
    else if (storage === UNSIGNED) values = f32x4.convert_i32x4_u(values);
    // A bias may bring a far position near, where a float can hold it.
    if (storage === DOUBLE) values = f32x4.demote_f64x2_zero(f64x2.add(f64x2.mul(values, wideGain), wideBias));
    else values = f32x4.add(f32x4.mul(values, gain), bias);
    if (lanes === 4) v128.store(target, values);
    else if (lanes === 3) store3(target, values);
    else if (lanes === 2) v128.store64_lane(target, values, 0);
    else v128.store32_lane(target, values, 0);
  }
}

export function logit4(fraction: v128): v128 {
  const bounded = f32x4.min(f32x4.max(fraction, f32x4.splat(0)), f32x4.splat(1));
  const logit = log4(f32x4.div(bounded, f32x4.sub(f32x4.splat(1), bounded)));
  return f32x4.min(f32x4.max(logit, f32x4.splat(-OPAQUE)), f32x4.splat(OPAQUE));
}

/** Replaces a column with its logarithms, or with its logits. It works on whole fours of rows. */
export function applyCurve(column: usize, stride: usize, count: u32, logit: bool): void {
  for (const end = column + count * stride; column < end; column += 4 * stride) {
    const values = gather4(column, column + stride, column + 2 * stride, column + 3 * stride);
    const curved = logit ? logit4(values) : log4(values);
    v128.store32_lane(column, curved, 0);
    v128.store32_lane(column + stride, curved, 1);
    v128.store32_lane(column + 2 * stride, curved, 2);
    v128.store32_lane(column + 3 * stride, curved, 3);
  }
}
