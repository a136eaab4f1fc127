/**
 * A stable counting sort by `(key ^ flip) >> shift` of 16-bit keys. It writes the `values` in that order,
 * or the keys' own indices if `values` is 0. `bins` is scratch for `65536 >> shift` counters.
 */
export function sortByKey(
  keys: usize,
  count: u32,
  flip: u32,
  shift: u32,
  values: usize,
  bins: usize,
  target: usize,
): void {
  const binBytes = <usize>(65536 * 4) >> shift;
  memory.fill(bins, 0, binBytes);
  for (let key = keys, end = keys + 2 * count; key < end; key += 2) {
    const bin = bins + (((load<u16>(key) ^ flip) >> shift) << 2);
    store<u32>(bin, load<u32>(bin) + 4);
  }
  for (let bin = bins, end = bins + binBytes; bin < end; bin += 4) {
    const bytes = load<u32>(bin);
    store<u32>(bin, target);
    target += bytes;
  }
  for (let index: u32 = 0; index < count; index++) {
    const bin = bins + (((load<u16>(keys + 2 * index) ^ flip) >> shift) << 2);
    const place = load<u32>(bin);
    store<u32>(bin, place + 4);
    store<u32>(place, values ? load<u32>(values + 4 * index) : index);
  }
}
