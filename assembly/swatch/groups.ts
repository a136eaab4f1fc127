import { LEAST_LOG_SIZE, LOG_THINNEST, SWATCH_BYTES, swatchAt } from './record';

/** Lists the indices from 0 to `count`, in whole vectors. */
export function listAll(count: u32, members: usize): void {
  let indices = i32x4(0, 1, 2, 3);
  for (const end = members + 4 * count; members < end; members += 16) {
    v128.store(members, indices);
    indices = i32x4.add(indices, i32x4.splat(4));
  }
}

/** A swatch's position and its largest log size. */
function placeAndSize(swatch: usize): v128 {
  return v128.load32_lane(swatch + 16, v128.load(swatch), 3);
}

/**
 * Widens `range` to the least and greatest of x, y, z and largest log size. Counts in `bins` each
 * member's smallest visible log size, in 32nds above `LEAST_LOG_SIZE`.
 */
export function measureGroup(swatches: usize, members: usize, count: u32, range: usize, bins: usize): void {
  let least = v128.load(range);
  let greatest = v128.load(range, 16);
  for (const end = members + 4 * count; members < end; members += 4) {
    const swatch = swatchAt(swatches, members);
    const values = placeAndSize(swatch);
    least = f32x4.pmin(least, values);
    greatest = f32x4.pmax(greatest, values);
    const smallest = max(load<f32>(swatch, 20), load<f32>(swatch, 16) + LOG_THINNEST);
    const bin = bins + ((<u32>((smallest - LEAST_LOG_SIZE) * 32)) << 2);
    store<u32>(bin, load<u32>(bin) + 1);
  }
  v128.store(range, least);
  v128.store(range, greatest, 16);
}

/**
 * Moves to the front the members that lie within `range`, laid out as for `measureGroup`, and
 * returns how many. Both sides keep their order. Unless `peaks` is 0, their peak must be under `peakLimit` too.
 */
export function partitionGroup(
  swatches: usize,
  members: usize,
  count: u32,
  range: usize,
  peaks: usize,
  peakLimit: f32,
  scratch: usize,
): u32 {
  const least = v128.load(range);
  const greatest = v128.load(range, 16);
  let inside = members;
  let outside = scratch;
  for (let member = members, end = members + 4 * count; member < end; member += 4) {
    const index = load<u32>(member);
    const values = placeAndSize(swatches + index * SWATCH_BYTES);
    const isInRange = i32x4.all_true(v128.and(f32x4.ge(values, least), f32x4.le(values, greatest)));
    const step = (<usize>(isInRange && (!peaks || load<f32>(peaks + 4 * index) < peakLimit))) << 2;
    store<u32>(inside, index);
    store<u32>(outside, index);
    inside += step;
    outside += 4 - step;
  }
  memory.copy(inside, scratch, outside - scratch);
  return <u32>((inside - members) >> 2);
}
