import { setWord, wordAt } from './words';

/**
 * Fills one column, `width` words wide, of `count` rows that are `stride` words apart. Row r takes element
 * `indices[elements[r]]` of `values`; either table may be 0, for none. An element that is not there gives
 * zeros. 32-bit values keep their bits; doubles become floats, with 0 for -0 and for what is not finite.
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
    if (element >= valueCount) {
      for (let word: u32 = 0; word < width; word++) setWord(column, word, 0);
    } else if (doubles) {
      for (let word: u32 = 0; word < width; word++) {
        const value = <f32>load<f64>(values + ((element * width + word) << 3));
        const bits = reinterpret<u32>(value);
        setWord(column, word, select<u32>(bits, 0, (bits << 1) - 1 < 0xfeffffff));
      }
    } else {
      for (let word: u32 = 0; word < width; word++) setWord(column, word, wordAt(values, element * width + word));
    }
  }
}

/** Copies a column of the rows into an array of its own. */
export function takeColumn(column: usize, stride: u32, count: u32, width: u32, target: usize): void {
  for (let row: u32 = 0; row < count; row++, column += stride << 2, target += width << 2) {
    for (let word: u32 = 0; word < width; word++) setWord(target, word, wordAt(column, word));
  }
}

const GOLDEN_RATIO: u64 = ((<u64>0x9e3779b9) << 32) | 0x7f4a7c15;

function hashRow(row: usize, stride: u32): u32 {
  let hash: u64 = 0;
  for (let word: u32 = 0; word < stride; word++) hash = (rotl<u64>(hash, 23) ^ wordAt(row, word)) * GOLDEN_RATIO;
  return <u32>(hash >> 32);
}

function sameRows(first: usize, second: usize, stride: u32): bool {
  for (let word: u32 = 0; word < stride; word++) if (wordAt(first, word) !== wordAt(second, word)) return false;
  return true;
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
    let slot = hashRow(row, stride) >> (32 - tableBits);
    let entry = wordAt(table, slot);
    while (entry !== 0 && !sameRows(row, rows + (entry - 1) * rowBytes, stride)) {
      slot = (slot + 1) & mask;
      entry = wordAt(table, slot);
    }
    if (entry === 0) {
      for (let word: u32 = 0; word < stride; word++) setWord(rows + distinct * rowBytes, word, wordAt(row, word));
      entry = ++distinct;
      setWord(table, slot, entry);
    }
    setWord(remap, index, entry - 1);
  }
  return distinct;
}
