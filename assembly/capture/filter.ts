import { log4, sigmoid4 } from '../common/exp-log';
import { gatherColumns, squaredLength } from '../common/rows';
import { Columns } from '../common/splat-rows';
import { moveRow } from './copy-rows';

/**
 * Closes up the rows whose centre lies in both a box and a sphere, and returns how many there are.
 * `region` holds the box's least and greatest corners, then the sphere's centre: four floats each.
 * A row with a NaN position stays, to be counted as broken.
 */
export function cropRows(rows: usize, count: u32, layout: usize, region: usize, radius: f32): u32 {
  const stride = <usize>changetype<Columns>(layout).stride;
  let target = rows;
  for (let row = rows, end = rows + count * stride; row < end; row += stride) {
    const position = f32x4.replace_lane(gatherColumns(row, layout + offsetof<Columns>('x')), 3, 0);
    if (v128.any_true(v128.or(f32x4.lt(position, v128.load(region)), f32x4.gt(position, v128.load(region, 16)))))
      continue;
    if (f32x4.extract_lane(squaredLength(f32x4.sub(position, v128.load(region, 32))), 0) > radius * radius) continue;
    moveRow(target, row, stride);
    target += stride;
  }
  return <u32>((target - rows) / stride);
}

/** Writes for each listed row a number that rises with its opacity times its broadest cross-section. */
export function rankRows(addresses: usize, count: u32, layout: usize, ranks: usize): void {
  const columns = changetype<Columns>(layout);
  for (let at: usize = 0; at < count << 2; at += 4) {
    const row = <usize>load<u32>(addresses + at);
    const first = load<f32>(row + columns.scale0);
    const second = load<f32>(row + columns.scale1);
    const third = load<f32>(row + columns.scale2);
    const logArea = max(max(first + second, first + third), second + third);
    const logOpacity = f32x4.extract_lane(log4(sigmoid4(v128.load32_splat(row + columns.opacity))), 0);
    // Flipped like this, a float's bits sort as an unsigned number.
    const bits = reinterpret<i32>(logArea + logOpacity);
    store<i32>(ranks + at, bits ^ ((bits >> 31) | 0x80000000));
  }
}

/** Replaces each rank with 1 if it is among the `wanted` highest, and else with 0. Ties go to the earlier. */
export function markHighest(ranks: usize, count: u32, wanted: u32, tally: usize): void {
  const end = ranks + (count << 2);
  // Finds the lowest rank that is kept, a byte at a time. `tally` has room for 256 words.
  let lowest: u32 = 0;
  for (let shift = 24; shift >= 0; shift -= 8) {
    memory.fill(tally, 0, 1024);
    for (let at = ranks; at < end; at += 4) {
      const digit = (load<u32>(at) ^ lowest) >> shift;
      if (digit < 256) store<u32>(tally + (digit << 2), load<u32>(tally + (digit << 2)) + 1);
    }
    let digit: u32 = 255;
    for (; digit > 0 && load<u32>(tally + (digit << 2)) < wanted; digit--) wanted -= load<u32>(tally + (digit << 2));
    lowest |= digit << shift;
  }
  for (let at = ranks; at < end; at += 4) {
    const rank = load<u32>(at);
    const winsTie = rank === lowest && wanted > 0;
    wanted -= <u32>winsTie;
    store<u32>(at, <u32>(rank > lowest || winsTie));
  }
}

/** Closes up `count` rows, less those of the listed ones whose mark is 0, and returns how many are left. */
export function dropUnmarked(rows: usize, count: u32, stride: usize, addresses: usize, listed: u32, marks: usize): u32 {
  let target = rows;
  let next: u32 = 0;
  for (let row = rows, end = rows + count * stride; row < end; row += stride) {
    if (next < listed && load<u32>(addresses + (next << 2)) === row && !load<u32>(marks + (next++ << 2))) continue;
    moveRow(target, row, stride);
    target += stride;
  }
  return <u32>((target - rows) / stride);
}
