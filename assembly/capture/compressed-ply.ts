import { COLOR, fromBytes, POSITION, ROTATION, SCALE, SH_C0 } from '../common/rows';
import { completeQuaternion, tenBitLanes } from './rotations';

/** A chunk's ranges: least and greatest position, scale and colour, three floats each. */
const RANGES_BYTES: usize = 72;

/** Places 11, 10 and 11 bits within a range. */
function spread(word: u32, range: usize): v128 {
  const steps = i32x4.shr_u(i32x4.mul(i32x4.splat(word), i32x4(1, 1 << 11, 1 << 21, 0)), 21);
  const whole = f32x4.convert_i32x4_s(v128.and(steps, i32x4(2047, 2046, 2047, 0)));
  return within(f32x4.mul(whole, f32x4(1.0 / 2047, 1.0 / 2046, 1.0 / 2047, 0)), range);
}

function within(fraction: v128, range: usize): v128 {
  const least = v128.load(range);
  return f32x4.add(least, f32x4.mul(fraction, f32x4.sub(v128.load(range, 12), least)));
}

/**
 * Unpacks all but opacity and harmonics for `count` splats, of which the first is number `first`.
 * `offsets` lists where a record has its position, rotation, scale and colour words.
 */
export function decodeCompressedPly(
  records: usize,
  recordStride: usize,
  offsets: usize,
  first: u32,
  count: u32,
  allRanges: usize,
  rows: usize,
  stride: usize,
): void {
  const position = load<u32>(offsets);
  const rotation = load<u32>(offsets, 4);
  const scale = load<u32>(offsets, 8);
  const color = load<u32>(offsets, 12);
  for (let index = first; index < first + count; index++, records += recordStride, rows += stride) {
    const ranges = allRanges + (index >> 8) * RANGES_BYTES;
    // Each store's spare lane is overwritten by the next, or later by the opacity.
    v128.store(rows, spread(load<u32>(records + position), ranges), POSITION);
    v128.store(rows, spread(load<u32>(records + scale), ranges + 24), SCALE);

    const turn = load<u32>(records + rotation);
    const steps = f32x4.convert_i32x4_s(tenBitLanes(turn));
    const three = f32x4.sub(f32x4.mul(steps, f32x4.splat(1.41421356 / 1023)), f32x4.splat(0.70710678));
    v128.store(rows, completeQuaternion(three, turn >> 30), ROTATION);

    const reversed = f32x4.mul(fromBytes(load<u32>(records + color)), f32x4.splat(1.0 / 255));
    const rgb = within(v128.shuffle<f32>(reversed, reversed, 3, 2, 1, 0), ranges + 48);
    v128.store(rows, f32x4.mul(f32x4.sub(rgb, f32x4.splat(0.5)), f32x4.splat(1 / SH_C0)), COLOR);
  }
}

/** A harmonic's byte stands for the middle of its step, except that 0 and 255 stand for the ends, ±4. */
export function stretchHarmonicEnds(harmonics: usize, stride: usize, count: u32, length: u32): void {
  const last = (length << 2) - 16;
  for (const end = harmonics + count * stride; harmonics < end; harmonics += stride) {
    for (let at: u32 = 0; at < last + 16; at += 16) {
      const address = harmonics + min(at, last);
      const values = v128.load(address);
      const atEnd = f32x4.gt(f32x4.abs(values), f32x4.splat(3.98));
      if (v128.any_true(atEnd)) v128.store(address, v128.bitselect(f32x4.nearest(values), values, atEnd));
    }
  }
}
