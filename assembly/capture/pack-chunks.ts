// Writes compressed PLY from plain rows, which `order` lists by number.

import { sigmoid4 } from '../common/exp-log';
import { clampLanes } from '../common/lanes';
import { COLOR, HARMONICS, POSITION, ROTATION, SCALE, SH_C0, store3, toBytes, unitQuaternion } from '../common/rows';
import { dot } from '../common/vectors';
import { CHUNK } from './chunk-order';
import { largestOf, threeOthers } from './rotations';

function valuesAt(row: usize, field: usize): v128 {
  const values = v128.load(row + field);
  if (field === SCALE) return clampLanes(values, -20, 20);
  return field === COLOR ? f32x4.add(f32x4.mul(values, f32x4.splat(SH_C0)), f32x4.splat(0.5)) : values;
}

/**
 * Stores the range of three values at `range`, and their steps within it in a word of each record. Returns how far
 * that moves them in all.
 */
function packField(
  rows: usize,
  stride: usize,
  order: usize,
  count: u32,
  field: usize,
  range: usize,
  words: usize,
): f32 {
  let least = f32x4.splat(Infinity);
  let most = f32x4.splat(-Infinity);
  for (let at = order; at < order + (count << 2); at += 4) {
    const values = valuesAt(rows + load<u32>(at) * stride, field);
    least = f32x4.pmin(least, values);
    most = f32x4.pmax(most, values);
  }
  store3(range, least);
  store3(range + 12, most);
  const steps = field === COLOR ? f32x4.splat(255) : f32x4(2047, 1023, 2047, 1);
  const places = field === COLOR ? i32x4(1 << 24, 1 << 16, 1 << 8, 0) : i32x4(1 << 21, 1 << 11, 1, 0);
  const step = f32x4.pmax(f32x4.div(f32x4.sub(most, least), steps), f32x4.splat(1e-30));
  let errors = f32x4.splat(0);
  for (let at = order; at < order + (count << 2); at += 4, words += 16) {
    const exact = f32x4.div(f32x4.sub(valuesAt(rows + load<u32>(at) * stride, field), least), step);
    const parts = i32x4.mul(i32x4.trunc_sat_f32x4_s(f32x4.nearest(exact)), places);
    store<u32>(words, i32x4.extract_lane(parts, 0) | i32x4.extract_lane(parts, 1) | i32x4.extract_lane(parts, 2));
    errors = f32x4.add(errors, f32x4.abs(f32x4.sub(exact, f32x4.nearest(exact))));
  }
  return dot(errors, step);
}

/** Packs the positions alone, and returns how far they move in all. */
export function packChunkPositions(
  rows: usize,
  stride: usize,
  order: usize,
  count: u32,
  ranges: usize,
  records: usize,
): f64 {
  let error: f64 = 0;
  for (let first: u32 = 0; first < count; first += CHUNK, ranges += 72) {
    error += packField(
      rows,
      stride,
      order + (first << 2),
      min(CHUNK, count - first),
      POSITION,
      ranges,
      records + (first << 4),
    );
  }
  return error;
}

/** Packs all else. `harmonics` needs four spare bytes. */
export function packChunks(
  rows: usize,
  stride: usize,
  order: usize,
  count: u32,
  ranges: usize,
  records: usize,
  harmonics: usize,
): void {
  for (let first: u32 = 0; first < count; first += CHUNK, ranges += 72) {
    const length = min(CHUNK, count - first);
    packField(rows, stride, order + (first << 2), length, SCALE, ranges + 24, records + (first << 4) + 8);
    packField(rows, stride, order + (first << 2), length, COLOR, ranges + 48, records + (first << 4) + 12);
    for (let index = first; index < first + length; index++, harmonics += (stride - HARMONICS) >> 2) {
      const row = rows + load<u32>(order + (index << 2)) * stride;
      const record = records + (index << 4);
      v128.store8_lane(record + 12, toBytes(f32x4.mul(sigmoid4(v128.load(row, COLOR)), f32x4.splat(255))), 3);
      const turn = unitQuaternion(v128.load(row, ROTATION));
      const largest = largestOf(turn);
      const steps = f32x4.add(
        f32x4.mul(threeOthers(turn, largest), f32x4.splat(1023 * 0.70710678)),
        f32x4.splat(511.5),
      );
      const parts = i32x4.mul(i32x4.trunc_sat_f32x4_s(f32x4.nearest(steps)), i32x4(1 << 20, 1 << 10, 1, 0));
      store<u32>(
        record,
        (largest << 30) | i32x4.extract_lane(parts, 0) | i32x4.extract_lane(parts, 1) | i32x4.extract_lane(parts, 2),
        4,
      );
      // Zero lies between two steps. Neighbours round it to opposite sides, or they would add up to a sheen.
      const middle = f32x4.splat(index & 1 ? 127.45 : 127.55);
      for (let at: usize = 0; at < stride - HARMONICS; at += 16) {
        const bytes = toBytes(f32x4.add(f32x4.mul(v128.load(row + at, HARMONICS), f32x4.splat(32)), middle));
        v128.store32_lane(harmonics + (at >> 2), bytes, 0);
      }
    }
  }
}
