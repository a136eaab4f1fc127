// Prefix codes. An entry holds a symbol above four bits of length.

import { bitsAt, input, moveTo, position, take } from './bits';
import { fail, hasFailed, reserve } from './room';

const TABLE_BITS: u32 = 11;
const LONGEST: u32 = 15;
/** In a table, it stands for every code that is longer than the table is wide. */
const LONG: u32 = 15;
const LENGTH_ORDER = memory.data<u8>([17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/** Room for the largest alphabet: literals, lengths and the colour cache. */
const LENGTHS = memory.data(256 + 24 + 2048);
const PLACES = memory.data(2 * (LONGEST + 1), 2);

@unmanaged
export class Code {
  table: usize = 0;
  mask: u32 = 0;
  /** How many codes each length has, and then the symbols in the order of their codes. */
  counts: usize = 0;
}

function findLongCode(counts: usize, bits: u32): u32 {
  let rank: u32 = 0;
  let symbols = counts + 2 * (LONGEST + 1);
  for (let length: u32 = 1; length <= LONGEST; length++, bits >>= 1) {
    const codes: u32 = load<u16>(counts + 2 * length);
    rank = (rank << 1) | (bits & 1);
    if (rank < codes) return (u32(load<u16>(symbols + 2 * rank)) << 4) | length;
    rank -= codes;
    symbols += 2 * codes;
  }
  // Codes are complete.
  return unreachable();
}

/** The entry of the code that `bits` starts with. */
export function entryAt(code: Code, bits: u64): u32 {
  const entry: u32 = load<u16>(code.table + 2 * (u32(bits) & code.mask));
  return (entry & 15) === LONG ? findLongCode(code.counts, u32(bits)) : entry;
}

export function readSymbol(code: Code): u32 {
  const entry = entryAt(code, bitsAt(input, position));
  moveTo(position + (entry & 15));
  return entry >> 4;
}

/** The table doubles for each length, which repeats the shorter codes. Codes are read from their last bit. */
function fillTable(code: Code, bits: u32): void {
  let symbols = code.counts + 2 * (LONGEST + 1);
  let reversed: u32 = 0;
  store<u16>(code.table, LONG);
  for (let length: u32 = 1; length <= bits; length++) {
    memory.copy(code.table + (1 << length), code.table, 1 << length);
    for (let left: u32 = load<u16>(code.counts + 2 * length); left > 0; left--, symbols += 2) {
      store<u16>(code.table + 2 * reversed, (u32(load<u16>(symbols)) << 4) | length);
      const highestZero: u32 = 1 << (31 - clz((reversed ^ ((1 << length) - 1)) | 1));
      reversed = (reversed & (highestZero - 1)) | highestZero;
    }
  }
}

/** From `LENGTHS`. A code must be complete, unless it has one symbol, which then takes no bits. */
function buildCode(code: Code, size: u32): void {
  let used: u32 = 0;
  let longest: u32 = 0;
  for (let symbol: u32 = 0; symbol < size; symbol++) {
    used += u32(load<u8>(LENGTHS + symbol) > 0);
    longest = max<u32>(longest, load<u8>(LENGTHS + symbol));
  }
  const bits = used > 1 ? min(longest, TABLE_BITS) : 0;
  const counts = reserve(2 * (LONGEST + 1 + used));
  code.counts = counts;
  code.table = reserve(2 << bits);
  code.mask = (1 << bits) - 1;
  if (hasFailed()) return;

  memory.fill(counts, 0, 2 * (LONGEST + 1));
  for (let symbol: u32 = 0; symbol < size; symbol++) {
    const counter = counts + 2 * load<u8>(LENGTHS + symbol);
    store<u16>(counter, load<u16>(counter) + 1);
  }
  let unused: i32 = 1;
  for (let length: u32 = 1, shorter = LONGEST + 1; length <= LONGEST; length++) {
    store<u16>(PLACES + 2 * length, shorter);
    shorter += load<u16>(counts + 2 * length);
    unused = 2 * unused - load<u16>(counts + 2 * length);
  }
  if (unused !== 0 && used !== 1) fail();
  for (let symbol: u32 = 0; symbol < size; symbol++) {
    const place = PLACES + 2 * load<u8>(LENGTHS + symbol);
    if (place === PLACES) continue;
    store<u16>(counts + 2 * load<u16>(place), symbol);
    store<u16>(place, load<u16>(place) + 1);
  }
  if (used === 1) store<u16>(code.table, load<u16>(counts, 2 * (LONGEST + 1)) << 4);
  else if (unused === 0) fillTable(code, bits);
}

/** `code` first serves for the code of the lengths. */
function readLengths(code: Code, size: u32): void {
  memory.fill(LENGTHS, 0, 19);
  for (let at: u32 = 0, count = take(4) + 4; at < count; at++)
    store<u8>(LENGTHS + load<u8>(LENGTH_ORDER + at), take(3));
  buildCode(code, 19);
  memory.fill(LENGTHS, 0, size);
  let left = take(1) ? take(2 + 2 * take(3)) + 2 : size;
  if (left > size) fail();
  for (let symbol: u32 = 0, previous: u32 = 8; symbol < size && left > 0 && !hasFailed(); left--) {
    const length = readSymbol(code);
    if (length < 16) {
      store<u8>(LENGTHS + symbol++, length);
      if (length > 0) previous = length;
      continue;
    }
    const repeats = length === 18 ? take(7) + 11 : take(length - 14) + 3;
    if (symbol + repeats > size) fail();
    else if (length === 16) memory.fill(LENGTHS + symbol, u8(previous), repeats);
    symbol += repeats;
  }
}

export function readCode(code: Code, size: u32): void {
  if (take(1)) {
    memory.fill(LENGTHS, 0, size);
    const hasSecond = take(1);
    store<u8>(LENGTHS + take(take(1) ? 8 : 1), 1);
    if (hasSecond) store<u8>(LENGTHS + take(8), 1);
  } else readLengths(code, size);
  buildCode(code, size);
}
