// A SOG stores a value as a byte that names one of 256. Those are chosen from a fine histogram of the values.

import { exp4, sigmoid4 } from '../common/exp-log';
import { OPACITY, SCALE } from '../common/rows';

/** Bins run from -20 to 20. The host has the same numbers. */
const BINS_A_UNIT: f32 = 1024;
const LARGEST: f32 = 20;

function bounded(value: f32): f32 {
  return max(-LARGEST, min(value, LARGEST));
}

export function binOf(value: f32): u32 {
  return <u32>((bounded(value) + LARGEST) * BINS_A_UNIT);
}

function expOf(power: f32): f32 {
  return f32x4.extract_lane(exp4(f32x4.splat(power)), 0);
}

/** Writes how much an error in each plain row would show. Area counts for little, or a sky would take all the precision. */
export function weighRows(rows: usize, stride: usize, count: u32, weights: usize): void {
  for (const end = weights + (count << 2); weights < end; weights += 4, rows += stride) {
    const first = bounded(load<f32>(rows, SCALE));
    const second = bounded(load<f32>(rows, SCALE + 4));
    const third = bounded(load<f32>(rows, SCALE + 8));
    const logArea = max(max(first + second, first + third), second + third);
    const opacity = f32x4.extract_lane(sigmoid4(v128.load32_splat(rows, OPACITY)), 0);
    store<f32>(weights, (opacity + 0.01) * expOf(0.5 * logArea));
  }
}

/**
 * Adds the first `length` floats of each record to a histogram, whose bins hold a weight and a weighted sum, as doubles.
 * With `areSizes`, a splat's thinner axes count for less.
 */
export function tallyValues(
  records: usize,
  stride: usize,
  count: u32,
  length: u32,
  weights: usize,
  areSizes: bool,
  bins: usize,
): void {
  for (const end = weights + (count << 2); weights < end; weights += 4, records += stride) {
    const largest = bounded(max(max(load<f32>(records), load<f32>(records, 4)), load<f32>(records, 8)));
    for (let at = records; at < records + (length << 2); at += 4) {
      const value = bounded(load<f32>(at));
      const weight = <f64>load<f32>(weights) * (areSizes ? expOf(value - largest) + 1e-4 : 1);
      const bin = bins + (binOf(value) << 4);
      store<f64>(bin, load<f64>(bin) + weight);
      store<f64>(bin, load<f64>(bin, 8) + weight * value, 8);
    }
  }
}
