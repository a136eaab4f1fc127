import { roundedBits } from '../common/lanes';

// `_SHImpact` is known only once every splat has been seen. Until then a splat's harmonics are held as
// 48 signed bytes in the texture's order: their signed square roots, as parts of 127 of the greatest.

const HELD_BYTES: usize = 48;

function rootSteps(coefficients: v128, toSteps: v128): v128 {
  const root = v128.bitselect(coefficients, f32x4.sqrt(f32x4.abs(coefficients)), i32x4.splat(i32.MIN_VALUE));
  return roundedBits(f32x4.mul(root, toSteps));
}

function evenBytes(first: v128, second: v128): v128 {
  return i8x16.shuffle(first, second, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

function rootBytes(first: v128, second: v128, third: v128, fourth: v128, toSteps: v128): v128 {
  const low = evenBytes(rootSteps(first, toSteps), rootSteps(second, toSteps));
  return evenBytes(low, evenBytes(rootSteps(third, toSteps), rootSteps(fourth, toSteps)));
}

/** Floats of one sign order as integers do, and their comparison is one instruction on any processor. */
function greatestMagnitude(first: v128, second: v128, third: v128, fourth: v128): v128 {
  const low = i32x4.max_s(f32x4.abs(first), f32x4.abs(second));
  return i32x4.max_s(low, i32x4.max_s(f32x4.abs(third), f32x4.abs(fourth)));
}

function pickBytes(first: v128, second: v128, third: v128, picks: v128): v128 {
  const fromTwo = v128.or(i8x16.swizzle(first, picks), i8x16.swizzle(second, i8x16.sub(picks, i8x16.splat(16))));
  return v128.or(fromTwo, i8x16.swizzle(third, i8x16.sub(picks, i8x16.splat(32))));
}

/**
 * Holds the harmonics of the rows in `kept`, whose coefficients lie together from byte `first` on. It
 * reads 12 vectors, the twelfth from `last` bytes further on, and `picks` says which of those 48 values
 * each held byte takes. `peaks` gets each splat's greatest root, as a float.
 */
export function holdHarmonics(
  kept: usize,
  count: u32,
  first: usize,
  last: usize,
  picks: usize,
  held: usize,
  peaks: usize,
): void {
  const picks0 = v128.load(picks);
  const picks1 = v128.load(picks, 16);
  const picks2 = v128.load(picks, 32);
  // Where a lower degree has nothing to load, the first vector is loaded again.
  const fromDegree2: u32 = last >= 80 ? u32.MAX_VALUE : 0;
  const fromDegree3: u32 = last >= 160 ? u32.MAX_VALUE : 0;
  for (const end = kept + 4 * count; kept < end; kept += 4, held += HELD_BYTES, peaks += 4) {
    const start = load<u32>(kept) + first;
    const value0 = v128.load(start);
    const value1 = v128.load(start + 16);
    const value2 = v128.load(start + (32 & fromDegree2));
    const value3 = v128.load(start + (48 & fromDegree2));
    const value4 = v128.load(start + (64 & fromDegree2));
    const value5 = v128.load(start + (80 & fromDegree3));
    const value6 = v128.load(start + (96 & fromDegree3));
    const value7 = v128.load(start + (112 & fromDegree3));
    const value8 = v128.load(start + (128 & fromDegree3));
    const value9 = v128.load(start + (144 & fromDegree3));
    const value10 = v128.load(start + (160 & fromDegree3));
    const value11 = v128.load(start + last);

    let peak = i32x4.max_s(
      i32x4.max_s(greatestMagnitude(value0, value1, value2, value3), greatestMagnitude(value4, value5, value6, value7)),
      i32x4.max_s(greatestMagnitude(value8, value9, value10, value11), f32x4.splat(1e-20)),
    );
    peak = i32x4.max_s(peak, v128.shuffle<f32>(peak, peak, 2, 3, 0, 1));
    const root = sqrt(f32x4.extract_lane(i32x4.max_s(peak, v128.shuffle<f32>(peak, peak, 1, 0, 3, 2)), 0));
    store<f32>(peaks, root);

    const toSteps = f32x4.splat(127 / root);
    const bytes0 = rootBytes(value0, value1, value2, value3, toSteps);
    const bytes1 = rootBytes(value4, value5, value6, value7, toSteps);
    const bytes2 = rootBytes(value8, value9, value10, value11, toSteps);
    v128.store(held, pickBytes(bytes0, bytes1, bytes2, picks0));
    v128.store(held, pickBytes(bytes0, bytes1, bytes2, picks1), 16);
    v128.store(held, pickBytes(bytes0, bytes1, bytes2, picks2), 32);
  }
}

/** Copies coefficients that lie scattered in their rows to `target`, and points `kept` at the copies. */
export function gatherHarmonics(kept: usize, count: u32, offsets: usize, length: u32, target: usize): void {
  for (const end = kept + 4 * count; kept < end; kept += 4) {
    const row = load<u32>(kept);
    store<u32>(kept, target);
    for (let index: u32 = 0; index < length; index++, target += 4) {
      store<u32>(target, load<u32>(row + load<u32>(offsets + 4 * index)));
    }
  }
}

/** Counts the members' peaks by the top 12 bits of their floats, which makes 8 bins an octave. */
export function countPeaks(peaks: usize, members: usize, count: u32, bins: usize): void {
  for (const end = members + 4 * count; members < end; members += 4) {
    const bin = bins + ((load<u32>(peaks + 4 * load<u32>(members)) >> 20) << 2);
    store<u32>(bin, load<u32>(bin) + 1);
  }
}

/** Scales 16 held bytes by two sets of factors that have 12 fractional bits, and centres them on 128. */
function scaleBytes(bytes: v128, lowFactors: v128, highFactors: v128): v128 {
  const low = i16x8.q15mulr_sat_s(i16x8.shl(i16x8.extend_low_i8x16_s(bytes), 8), lowFactors);
  const high = i16x8.q15mulr_sat_s(i16x8.shl(i16x8.extend_high_i8x16_s(bytes), 8), highFactors);
  return v128.xor(i8x16.narrow_i16x8_s(i16x8.shr_s(low, 5), i16x8.shr_s(high, 5)), i8x16.splat(-128));
}

/** Writes each member's four rows of 4 RGB pixels, each at `target + member * splatStride + row * rowStride`. */
export function encodeHarmonics(
  held: usize,
  peaks: usize,
  members: usize,
  count: u32,
  impact: f32,
  target: usize,
  splatStride: usize,
  rowStride: usize,
): void {
  const toFactor = <f32>(4096 * 255) / 127 / impact;
  // The shader's basis function 11 is √2 too large, so that pixel's root shrinks by the fourth root of 2.
  const pixel11 = i16x8(32767, 27554, 27554, 27554, 32767, 32767, 32767, 32767);
  for (const end = members + 4 * count; members < end; members += 4, target += splatStride) {
    const index = load<u32>(members);
    const source = held + index * HELD_BYTES;
    const factor = i16x8.splat(<i16>(<i32>min<f32>(load<f32>(peaks + 4 * index) * toFactor + 0.5, 32767)));
    const first = scaleBytes(v128.load(source), factor, factor);
    const second = scaleBytes(v128.load(source, 16), factor, factor);
    const third = scaleBytes(v128.load(source, 32), i16x8.q15mulr_sat_s(factor, pixel11), factor);
    v128.store64_lane(target, first, 0);
    v128.store32_lane(target + 8, first, 2);
    v128.store32_lane(target + rowStride, first, 3);
    v128.store64_lane(target + rowStride + 4, second, 0);
    v128.store64_lane(target + 2 * rowStride, second, 1);
    v128.store32_lane(target + 2 * rowStride + 8, third, 0);
    v128.store32_lane(target + 3 * rowStride, third, 1);
    v128.store64_lane(target + 3 * rowStride + 4, third, 1);
  }
}
