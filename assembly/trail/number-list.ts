import { parseNumber } from '../common/parse-number';

const NUMBER = memory.data(8, 8);
const COLON = 0x3a;
const COMMA = 0x2c;
const OPEN = 0x5b;
const CLOSE = 0x5d;

/** Passes over control characters and spaces, up to the zero that ends the text. */
function skipSpace(at: usize): usize {
  if (load<u8>(at) > 0x20) return at;
  while (true) {
    const isSpace = i8x16.lt_u(i8x16.sub(v128.load(at), i8x16.splat(1)), i8x16.splat(0x20));
    const spaces = ctz(~i8x16.bitmask(isSpace));
    at += spaces;
    if (spaces < 16) return at;
  }
}

/**
 * Reads what follows a JSON key, `: [1, 2.5, ...]`, as f32s into `target`, and stores the address after it at `end`.
 * Returns how many there were, or -1 if the value is anything but a list of numbers that an f32 can hold.
 */
export function parseNumberList(start: usize, target: usize, end: usize): i32 {
  let at = skipSpace(start);
  if (load<u8>(at) !== COLON) return -1;
  at = skipSpace(at + 1);
  if (load<u8>(at) !== OPEN) return -1;
  let count = 0;
  if (load<u8>(skipSpace(at + 1)) === CLOSE) {
    at = skipSpace(at + 1);
  } else {
    do {
      const number = skipSpace(at + 1);
      at = parseNumber(number, NUMBER);
      const value = <f32>load<f64>(NUMBER);
      if (at === number || abs(value) > f32.MAX_VALUE) return -1;
      store<f32>(target + <usize>count * 4, value);
      count++;
      at = skipSpace(at);
    } while (load<u8>(at) === COMMA);
    if (load<u8>(at) !== CLOSE) return -1;
  }
  store<u32>(end, at + 1);
  return count;
}
