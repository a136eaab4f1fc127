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
 * Writes the falling sort to `target`: the bins' runs from the last to the first, each in its own order, so that LZMA
 * finds every run again. `bins` hold where the runs end, and the first begins at `start`. It moves whole steps of 64
 * bytes, past both lists' ends too: most runs then take one, and the processor foresees the branch.
 */
export function reverseRuns(bins: usize, binCount: u32, start: usize, target: usize): void {
  for (let bin = bins + 4 * binCount - 4; bin >= bins; bin -= 4) {
    // A small capture leaves most bins empty.
    while (bin >= bins + 64 && load<u32>(bin - 64) === load<u32>(bin)) bin -= 64;
    const first = bin === bins ? start : <usize>load<u32>(bin - 4);
    const length = load<u32>(bin) - first;
    for (let done: usize = 0; done < length; done += 64) {
      v128.store(target + done, v128.load(first + done));
      v128.store(target + done, v128.load(first + done, 16), 16);
      v128.store(target + done, v128.load(first + done, 32), 32);
      v128.store(target + done, v128.load(first + done, 48), 48);
    }
    target += length;
  }
}
