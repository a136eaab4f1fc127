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
