/** `value * factor + term` in each lane. */
function horner(value: v128, factor: v128, term: f32): v128 {
  return f32x4.add(f32x4.mul(value, factor), f32x4.splat(term));
}

/** e to the power of each lane, within 2e-7. Below -87 it gives 0, and above 88 it stops growing. */
export function exp4(power: v128): v128 {
  const bounded = f32x4.min(f32x4.max(power, f32x4.splat(-87)), f32x4.splat(88));
  // Adding 1.5 x 2^23 rounds to a whole number, and leaves it in the low bits.
  const shifted = horner(bounded, f32x4.splat(1.44269504), 12582912);
  const twos = f32x4.sub(shifted, f32x4.splat(12582912));
  // ln 2 comes in two parts, of which the first multiplies exactly.
  const coarse = f32x4.sub(bounded, f32x4.mul(twos, f32x4.splat(0.693359375)));
  const rest = f32x4.add(coarse, f32x4.mul(twos, f32x4.splat(2.1219444e-4)));
  let series = horner(f32x4.splat(1.0 / 720), rest, 1.0 / 120);
  series = horner(horner(series, rest, 1.0 / 24), rest, 1.0 / 6);
  series = horner(horner(horner(series, rest, 0.5), rest, 1), rest, 1);
  const result = f32x4.mul(series, i32x4.add(i32x4.shl(shifted, 23), f32x4.splat(1)));
  return v128.andnot(result, f32x4.lt(power, f32x4.splat(-87)));
}

/** The natural logarithm of each lane's magnitude: minus infinity for 0, and infinity and NaN as they are. */
export function log4(value: v128): v128 {
  const magnitude = f32x4.abs(value);
  // Splits it into a power of two and a factor between √½ and √2.
  const twos = i32x4.shr_s(i32x4.sub(magnitude, f32x4.splat(0.70710678)), 23);
  const factor = i32x4.sub(magnitude, i32x4.shl(twos, 23));
  const ratio = f32x4.div(f32x4.sub(factor, f32x4.splat(1)), f32x4.add(factor, f32x4.splat(1)));
  const square = f32x4.mul(ratio, ratio);
  const series = horner(horner(horner(f32x4.splat(2.0 / 7), square, 2.0 / 5), square, 2.0 / 3), square, 2);
  const result = f32x4.add(f32x4.mul(series, ratio), f32x4.mul(f32x4.convert_i32x4_s(twos), f32x4.splat(0.69314718)));
  const finite = v128.bitselect(result, magnitude, f32x4.lt(magnitude, f32x4.splat(Infinity)));
  return v128.bitselect(f32x4.splat(-Infinity), finite, f32x4.eq(magnitude, f32x4.splat(0)));
}

export function sigmoid4(logit: v128): v128 {
  return f32x4.div(f32x4.splat(1), f32x4.add(f32x4.splat(1), exp4(f32x4.neg(logit))));
}
