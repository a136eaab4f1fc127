// Deflate's Huffman codes as look-up tables. An entry holds the length of its code and extra bits in bits 0 to 7, that
// of the code alone in 8 to 12, one of the flags below, and a byte, a base length or a base distance in the upper half.

export const LITERAL: u32 = 1 << 15;
export const END_OF_BLOCK: u32 = 1 << 14;
/** No code of the table's width matches: it is a longer one, or none. */
export const UNKNOWN: u32 = 1 << 13;

export const SYMBOL_BITS: u32 = 11;
export const DISTANCE_BITS: u32 = 9;
export const HEADER_BITS: u32 = 7;

/** A code is its table, then how many codes each length has, then all its entries in the order of their codes. */
const COUNTS: usize = 4 << SYMBOL_BITS;
const ORDERED: usize = COUNTS + 16 * 4;

export const SYMBOLS = memory.data(9472, 16);
export const DISTANCES = memory.data(9472, 16);
const NEXT_OF_LENGTH = memory.data(16 * 4, 4);

export enum Alphabet {
  Header,
  Symbols,
  Distances,
  /** Deflate64 has a longer last length, and two more distances. */
  WideSymbols,
  WideDistances,
}

function entryOf(symbol: u32, alphabet: Alphabet): u32 {
  if (alphabet === Alphabet.Header) return symbol << 16;
  if (alphabet === Alphabet.Distances || alphabet === Alphabet.WideDistances) {
    if (symbol < 4) return (symbol + 1) << 16;
    if (symbol >= 30 && alphabet === Alphabet.Distances) return UNKNOWN;
    const extra = (symbol >> 1) - 1;
    return ((((2 + (symbol & 1)) << extra) + 1) << 16) | extra;
  }
  if (symbol < 256) return (symbol << 16) | LITERAL;
  if (symbol === 256) return END_OF_BLOCK;
  if (symbol < 265) return (symbol - 254) << 16;
  if (symbol === 285) return alphabet === Alphabet.WideSymbols ? (3 << 16) | 16 : 258 << 16;
  if (symbol > 285) return UNKNOWN;
  const extra = (symbol - 261) >> 2;
  return ((((4 + ((symbol - 261) & 3)) << extra) + 3) << 16) | extra;
}

/** Each alphabet's entries, without the lengths of their codes. */
const ENTRIES = memory.data(5 * 288 * 4, 4);
for (let at = 0; at < 5 * 288; at++) store<u32>(ENTRIES + 4 * at, entryOf(at % 288, at / 288));

/** The symbols that have a code. */
const USED = memory.data(288 * 2, 2);

/** Builds `code` from `count` code lengths. False if they ask for more codes than there are. */
export function buildCode(code: usize, tableBits: u32, lengths: usize, count: u32, alphabet: Alphabet): bool {
  for (let at: usize = 0; at < 16 * 4; at += 16) v128.store(code + COUNTS + at, i32x4.splat(0));
  // A short block leaves most symbols out, so those that it uses are found sixteen at a time.
  let usedEnd = USED;
  for (let first: u32 = 0; first < count; first += 16) {
    const coded = i8x16.bitmask(i8x16.ne(v128.load(lengths + first), i8x16.splat(0)));
    for (let left = coded & ((1 << min(count - first, 16)) - 1); left; left &= left - 1, usedEnd += 2) {
      const symbol = first + ctz(left);
      const counter = code + COUNTS + 4 * load<u8>(lengths + symbol);
      store<u32>(counter, load<u32>(counter) + 1);
      store<u16>(usedEnd, symbol);
    }
  }
  let unused: i32 = 1;
  let shorter: u32 = 0;
  for (let length: u32 = 1; length < 16; length++) {
    const codes = load<u32>(code + COUNTS + 4 * length);
    store<u32>(NEXT_OF_LENGTH + 4 * length, shorter);
    shorter += codes;
    unused = 2 * unused - codes;
    if (unused < 0) return false;
  }
  const entries = ENTRIES + alphabet * 288 * 4;
  for (let used = USED; used < usedEnd; used += 2) {
    const symbol: u32 = load<u16>(used);
    const length: u32 = load<u8>(lengths + symbol);
    const place = load<u32>(NEXT_OF_LENGTH + 4 * length);
    store<u32>(NEXT_OF_LENGTH + 4 * length, place + 1);
    store<u32>(code + ORDERED + 4 * place, load<u32>(entries + 4 * symbol) + length * 0x101);
  }
  fillTable(code, tableBits);
  return true;
}

/** By a code that is padded to `SYMBOL_BITS`, its place in a table: codes are read from their last bit. */
const PLACES = memory.data(2 << SYMBOL_BITS, 2);
for (let code: u32 = 1; code < 1 << SYMBOL_BITS; code++) {
  store<u16>(PLACES + 2 * code, (load<u16>(PLACES + (code & ~1)) >> 1) | ((code & 1) << (SYMBOL_BITS - 1)));
}

/** The table doubles for each length, which repeats the shorter codes. */
function fillTable(code: usize, tableBits: u32): void {
  store<u32>(code, UNKNOWN);
  let entry = code + ORDERED;
  let place = PLACES;
  for (let length: u32 = 1; length <= tableBits; length++) {
    const half: usize = 2 << length;
    // `memory.copy` is a call out of WASM, which only a long run repays.
    if (half > 256) memory.copy(code + half, code, half);
    else for (let at: usize = 0; at < half; at += 16) v128.store(code + half + at, v128.load(code + at));
    for (let left = load<u32>(code + COUNTS + 4 * length); left > 0; left--, entry += 4) {
      store<u32>(code + 4 * load<u16>(place), load<u32>(entry));
      place += 2 << (SYMBOL_BITS - length);
    }
  }
}

/** The entry for the code that `bits` starts with, whatever its length. */
export function findLongCode(code: usize, bits: u32): u32 {
  let rank: u32 = 0;
  let shorter: u32 = 0;
  for (let length: u32 = 1; length < 16; length++, bits >>= 1) {
    const codes = load<u32>(code + COUNTS + 4 * length);
    rank = (rank << 1) | (bits & 1);
    if (rank < codes) return load<u32>(code + ORDERED + 4 * (shorter + rank));
    rank -= codes;
    shorter += codes;
  }
  return UNKNOWN;
}
