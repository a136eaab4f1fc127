// A stable counting sort by the bits of 16-bit keys from `shift` up, in three steps.

function binOf(key: usize, shift: u32, bins: usize): usize {
  return bins + ((<u32>load<u16>(key) >> shift) << 2);
}

/** Adds to each bin the bytes that its keys' values will take. */
export function countKeys(keys: usize, count: u32, shift: u32, bins: usize): void {
  for (const end = keys + 2 * count; keys < end; keys += 2) {
    const bin = binOf(keys, shift, bins);
    store<u32>(bin, load<u32>(bin) + 4);
  }
}

/** Turns the counts into the addresses where each bin's values begin. */
export function placeBins(bins: usize, binCount: u32, target: usize): void {
  for (const end = bins + 4 * binCount; bins < end; bins += 4) {
    const bytes = load<u32>(bins);
    store<u32>(bins, target);
    target += bytes;
  }
}

/** Files the `values` of `count` keys from `first` on, or the keys' own indices if `values` is 0. */
export function fileByKey(keys: usize, first: u32, count: u32, shift: u32, values: usize, bins: usize): void {
  for (let index = first, end = first + count; index < end; index++) {
    const bin = binOf(keys + 2 * index, shift, bins);
    const place = load<u32>(bin);
    store<u32>(bin, place + 4);
    store<u32>(place, values ? load<u32>(values + 4 * index) : index);
  }
}

/**
 * Makes a sorted list into the falling sort, once the caller has reversed it whole, by turning each bin's
 * run back. LZMA then finds every run again. `bins` hold where the runs ended, and the first began at `start`.
 * `mirror` is the sum of the list's two ends.
 */
export function restoreRuns(bins: usize, binCount: u32, start: usize, mirror: usize): void {
  for (const end = bins + 4 * binCount; bins < end; bins += 4) {
    const runEnd = load<u32>(bins);
    for (let low = mirror - runEnd, high = mirror - start - 4; low < high; low += 4, high -= 4) {
      const value = load<u32>(low);
      store<u32>(low, load<u32>(high));
      store<u32>(high, value);
    }
    start = runEnd;
  }
}
