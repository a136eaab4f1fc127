import { exp4, sigmoid4 } from '../common/exp-log';
import { along, COLOR, plus, SCALE, scaled } from '../common/splat-quads';

/**
 * Writes x, y and z of the centre of each group of rows, each to its own array. A splat counts by its size and
 * opacity, since those that show most should be the most nearly in order.
 */
export function centerGroups(
  rows: usize,
  stride: u32,
  count: u32,
  groupSize: u32,
  xs: usize,
  ys: usize,
  zs: usize,
): void {
  for (let first: u32 = 0; first < count; first += groupSize, xs += 4, ys += 4, zs += 4) {
    const origin = v128.load(rows + first * stride);
    let sum = f32x4(0, 0, 0, 1e-30);
    for (let index = first; groupSize > 1 && index < min(count, first + groupSize); index++) {
      const row = rows + index * stride;
      const sizes = exp4(f32x4.min(v128.load(row, SCALE), f32x4.splat(30)));
      const opacity = f32x4.extract_lane(sigmoid4(v128.load(row, COLOR)), 3);
      const size = f32x4.extract_lane(sizes, 0) + f32x4.extract_lane(sizes, 1) + f32x4.extract_lane(sizes, 2);
      sum = f32x4.add(
        sum,
        scaled(f32x4.replace_lane(f32x4.sub(v128.load(row), origin), 3, 1), size * opacity * opacity),
      );
    }
    const center = f32x4.add(origin, scaled(sum, 1 / f32x4.extract_lane(sum, 3)));
    v128.store32_lane(xs, center, 0);
    v128.store32_lane(ys, center, 1);
    v128.store32_lane(zs, center, 2);
  }
}

@unmanaged
class Sorting {
  xs: usize;
  ys: usize;
  zs: usize;
  /** Room for a word for each group, and for each bin. */
  keys: usize;
  bins: usize;
  slabs: usize;
}

/** Neighbours in storage that are kept in exact order within a slab. */
const RUN_BITS = 5;

/**
 * Sorts `count` groups from `first` along the axis at `axis`, whose fourth float is the depth of their middle, in units
 * of their half width. An exact order is noise to a compressor. So it makes slabs of `slabLength` groups, and within
 * each goes through storage run by run: only neighbours overlap, and those of one run are in their true order.
 */
export function sortGroups(record: usize, first: u32, count: u32, axis: usize, slabLength: u32, target: usize): void {
  const sorting = changetype<Sorting>(record);
  const keys = sorting.keys;
  const bins = sorting.bins;
  const slabs = sorting.slabs;
  const binBits = min<u32>(14, 32 - clz(count));
  const toBin = 24 - binBits;
  for (let at: u32 = 0, from = 4 * first; at < 4 * count; at += 16, from += 16) {
    const raw = along(axis, v128.load(sorting.xs + from), v128.load(sorting.ys + from), v128.load(sorting.zs + from));
    const depth = plus(raw, -load<f32>(axis, 12));
    // Squeezed into -1 to 1, so that far floaters take few of the keys.
    const squeezed = f32x4.div(depth, plus(f32x4.abs(depth), 1));
    v128.store(keys + at, i32x4.trunc_sat_f32x4_s(scaled(plus(squeezed, 1), 8388000)));
  }
  memory.fill(bins, 0, 4 << binBits);
  for (let at: u32 = 0; at < 4 * count; at += 4) {
    const bin = bins + 4 * (load<u32>(keys + at) >> toBin);
    store<u32>(bin, load<u32>(bin) + 1);
  }
  // A slab holds where it begins and where it has got to.
  let slab = slabs - 8;
  for (let bin = bins, total: u32 = 0, full: u32 = 0; bin < bins + (4 << binBits); bin += 4) {
    if (total >= full) {
      slab += 8;
      full = total + slabLength;
      store<u32>(slab, target + 4 * total);
      store<u32>(slab, target + 4 * total, 4);
    }
    total += load<u32>(bin);
    store<u32>(bin, slab);
  }
  for (let group = first; group < first + count; group++) {
    const key = load<u32>(keys + 4 * (group - first));
    const own = load<u32>(bins + 4 * (key >> toBin));
    let place = load<u32>(own, 4);
    store<u32>(own, place + 4, 4);
    for (const start = load<u32>(own); place > start; place -= 4) {
      const before = load<u32>(place - 4);
      if (before >> RUN_BITS !== group >> RUN_BITS || load<u32>(keys + 4 * (before - first)) <= key) break;
      store<u32>(place, before);
    }
    store<u32>(place, group);
  }
}

/** Copies one byte of each of `count` words, and may write three more. */
export function bytePlane(words: usize, count: u32, byte: u32, target: usize): void {
  const picks = i8x16.add(i32x4(0x0c080400, 0x0c080400, 0x0c080400, 0x0c080400), i8x16.splat(<i8>byte));
  for (const end = target + count; target < end; target += 4, words += 16) {
    v128.store32_lane(target, i8x16.swizzle(v128.load(words), picks), 0);
  }
}
