import { setWord, wordAt } from './words';

/** Stores the first `width` words of `words`, or all four. */
function storeWords(target: usize, words: v128, width: u32): void {
  if (width >= 4) v128.store(target, words);
  else if (width === 1) v128.store32_lane(target, words, 0);
  else v128.store64_lane(target, words, 0);
  if (width === 3) v128.store32_lane(target, words, 2, 8);
}

function copyWords(target: usize, source: usize, width: u32): void {
  for (let word: u32 = 0; word < width; word += 4) {
    storeWords(target + (word << 2), v128.load(source + (word << 2)), width - word);
  }
}

/** Four doubles as floats, with 0 for -0 and for what is not finite. */
function cleanFloats(doubles: usize): v128 {
  const low = f32x4.demote_f64x2_zero(v128.load(doubles));
  const floats = v128.shuffle<f64>(low, f32x4.demote_f64x2_zero(v128.load(doubles, 16)), 0, 2);
  return v128.and(f32x4.add(floats, f32x4.splat(0)), f32x4.lt(f32x4.abs(floats), f32x4.splat(Infinity)));
}

/**
 * Fills one column, `width` words wide, of `count` rows that are `stride` words apart. Row r takes element
 * `indices[elements[r]]` of `values`; either table may be 0, for none. An element that is not there gives
 * zeros. 32-bit values keep their bits; doubles, at most four wide, become floats.
 */
export function fillColumn(
  column: usize,
  stride: u32,
  count: u32,
  values: usize,
  valueCount: u32,
  width: u32,
  doubles: bool,
  elements: usize,
  indices: usize,
  indexCount: u32,
): void {
  for (let row: u32 = 0; row < count; row++, column += stride << 2) {
    let element = elements ? wordAt(elements, row) : row;
    if (indices) element = element < indexCount ? wordAt(indices, element) : valueCount;
    if (element >= valueCount) for (let word: u32 = 0; word < width; word++) setWord(column, word, 0);
    else if (doubles) storeWords(column, cleanFloats(values + ((element * width) << 3)), width);
    else copyWords(column, values + ((element * width) << 2), width);
  }
}

/** Copies a column of the rows into an array of its own. */
export function takeColumn(column: usize, stride: u32, count: u32, width: u32, target: usize): void {
  for (let row: u32 = 0; row < count; row++, column += stride << 2, target += width << 2) {
    copyWords(target, column, width);
  }
}

const RECENT_COUNT = 4096;
/** By a row's first word, the last row met with it. Most repeats are found here, in the processor's cache. */
const recentRows = memory.data(RECENT_COUNT * 4, 4);
const GOLDEN_RATIO: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;

/** Rows are read two words at a time, with a last odd word apart. */
function hashRow(row: usize, rowBytes: u32): u32 {
  let hash = <u64>load<u32>(row + rowBytes - 4);
  for (let at: u32 = 8; at <= rowBytes; at += 8) hash = rotl<u64>(hash * GOLDEN_RATIO, 29) ^ load<u64>(row + at - 8);
  hash *= GOLDEN_RATIO;
  return <u32>(((hash ^ (hash >> 32)) * GOLDEN_RATIO) >> 32);
}

function sameRows(first: usize, second: usize, rowBytes: u32): bool {
  for (let at: u32 = 8; at <= rowBytes; at += 8)
    if (load<u64>(first + at - 8) !== load<u64>(second + at - 8)) return false;
  return load<u32>(first + rowBytes - 4) === load<u32>(second + rowBytes - 4);
}

/**
 * Moves the distinct rows to the front, in order of first use, and returns their number. `remap` gets each
 * row's new place. `table` is zeroed, with 2 ** `tableBits` words: more than `count`.
 */
export function weldRows(rows: usize, stride: u32, count: u32, table: usize, tableBits: u32, remap: usize): u32 {
  const rowBytes = stride << 2;
  const mask: u32 = (1 << tableBits) - 1;
  let distinct: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = rows + index * rowBytes;
    const recent = recentRows + (((load<u32>(row) ^ (load<u32>(row) >> 16)) & (RECENT_COUNT - 1)) << 2);
    let entry = load<u32>(recent);
    if (entry - 1 >= distinct || !sameRows(row, rows + (entry - 1) * rowBytes, rowBytes)) {
      let slot = hashRow(row, rowBytes) >> (32 - tableBits);
      entry = wordAt(table, slot);
      while (entry !== 0 && !sameRows(row, rows + (entry - 1) * rowBytes, rowBytes)) {
        slot = (slot + 1) & mask;
        entry = wordAt(table, slot);
      }
      if (entry === 0) {
        copyWords(rows + distinct * rowBytes, row, stride);
        entry = ++distinct;
        setWord(table, slot, entry);
      }
      store<u32>(recent, entry);
    }
    setWord(remap, index, entry - 1);
  }
  return distinct;
}
