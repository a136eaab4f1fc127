import { sigmoid4 } from '../common/exp-log';
import { gatherColumns, ROTATION, toBytes, unitQuaternion } from '../common/rows';
import { Columns } from '../common/splat-rows';
import { completeQuaternion, largestOf, tenBitLanes, threeOthers } from './rotations';

/** SPZ has y up and z back, which is a half turn about x from a row's axes. */
function turnQuaternion(wxyz: v128): v128 {
  return f32x4.mul(wxyz, f32x4(1, 1, -1, -1));
}

/** A word holds the place of the largest of x, y, z and w, then a sign and nine bits for each other. */
export function decodeSpzRotations(words: usize, count: u32, rows: usize, stride: usize): void {
  for (const end = words + (count << 2); words < end; words += 4, rows += stride) {
    const word = load<u32>(words);
    const lanes = tenBitLanes(word);
    const steps = f32x4.convert_i32x4_s(v128.and(lanes, i32x4.splat(511)));
    const three = v128.or(f32x4.mul(steps, f32x4.splat(0.70710678 / 511)), i32x4.shl(i32x4.shr_u(lanes, 9), 31));
    const xyzw = completeQuaternion(three, word >> 30);
    v128.store(rows, turnQuaternion(v128.shuffle<f32>(xyzw, xyzw, 3, 0, 1, 2)), ROTATION);
  }
}

function packRotation(wxyz: v128): u32 {
  const xyzw = v128.shuffle<f32>(wxyz, wxyz, 1, 2, 3, 0);
  const largest = largestOf(xyzw);
  const three = threeOthers(xyzw, largest);
  const rounded = f32x4.add(f32x4.mul(f32x4.abs(three), f32x4.splat(511 / 0.70710678)), f32x4.splat(8388608));
  const lanes = v128.or(v128.and(rounded, i32x4.splat(511)), i32x4.shl(i32x4.shr_u(three, 31), 9));
  return (
    (largest << 30) |
    (i32x4.extract_lane(lanes, 0) << 20) |
    (i32x4.extract_lane(lanes, 1) << 10) |
    i32x4.extract_lane(lanes, 2)
  );
}

/**
 * Appends the listed rows to SPZ's streams, all but the harmonics. Positions stay floats until their
 * range is known. Each stream needs four spare bytes at its end.
 */
export function encodeSpzRows(
  addresses: usize,
  count: u32,
  layout: usize,
  positions: usize,
  alphas: usize,
  colors: usize,
  scales: usize,
  rotations: usize,
): void {
  for (let index: u32 = 0; index < count; index++) {
    const row = <usize>load<u32>(addresses + (index << 2));
    const position = gatherColumns(row, layout + offsetof<Columns>('x'));
    v128.store(positions + 12 * index, f32x4.mul(position, f32x4(1, -1, -1, 0)));

    const rgba = gatherColumns(row, layout + offsetof<Columns>('red'));
    const rgb = f32x4.add(f32x4.mul(rgba, f32x4.splat(0.15 * 255)), f32x4.splat(127.5));
    const alpha = f32x4.mul(sigmoid4(rgba), f32x4.splat(255));
    const colorBytes = toBytes(v128.shuffle<f32>(rgb, alpha, 0, 1, 2, 7));
    v128.store32_lane(colors + 3 * index, colorBytes, 0);
    v128.store8_lane(alphas + index, colorBytes, 3);

    const scale = gatherColumns(row, layout + offsetof<Columns>('scale0'));
    v128.store32_lane(scales + 3 * index, toBytes(f32x4.mul(f32x4.add(scale, f32x4.splat(10)), f32x4.splat(16))), 0);

    const rotation = unitQuaternion(gatherColumns(row, layout + offsetof<Columns>('rotationW')));
    store<u32>(rotations + 4 * index, packRotation(turnQuaternion(rotation)));
  }
}

/**
 * Appends `length` bytes of harmonics a row. For each four of them `plan` holds their offsets in a
 * row, their steps a unit (signed, for the change of axes), and their step in the byte.
 */
export function encodeSpzHarmonics(addresses: usize, count: u32, plan: usize, length: u32, target: usize): void {
  for (let index: u32 = 0; index < count; index++, target += length) {
    const row = <usize>load<u32>(addresses + (index << 2));
    for (let done: u32 = 0, group = plan; done < length; done += 4, group += 48) {
      const steps = f32x4.nearest(f32x4.mul(gatherColumns(row, group), v128.load(group, 16)));
      v128.store32_lane(target + done, toBytes(f32x4.add(f32x4.mul(steps, v128.load(group, 32)), f32x4.splat(128))), 0);
    }
  }
}

/** Writes the least and the greatest of `count` positions to `box`, as four floats each. */
export function measurePositions(positions: usize, count: u32, box: usize): void {
  let least = v128.load(positions);
  let greatest = least;
  for (const end = positions + 12 * count; positions < end; positions += 12) {
    least = f32x4.min(least, v128.load(positions));
    greatest = f32x4.max(greatest, v128.load(positions));
  }
  v128.store(box, least);
  v128.store(box, greatest, 16);
}

/** Rounds `length` floats to 24-bit fixed point, in place, in whole fours. */
export function packFixedPoint(values: usize, length: u32, stepsPerUnit: f32): void {
  const factor = f32x4.splat(stepsPerUnit);
  for (let source = values, end = values + (length << 2); source < end; source += 16, values += 12) {
    const whole = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.mul(v128.load(source), factor)));
    const packed = i8x16.shuffle(whole, whole, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    v128.store(values, packed);
  }
}
