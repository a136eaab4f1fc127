import { parseNumber } from '../common/parse-number';

/** Offsets into the text. Records are in file order, so an element's descendants follow it. */
@unmanaged
class Element {
  nameStart!: u32;
  colon!: u32;
  valuesEnd!: u32;
  /** The number of the first record after its descendants. While it is open, that of its parent. */
  next!: u32;
}

const UNFINISHED = -1;
const MISPLACED = -2;
const TOO_MANY = -3;

function elementAt(table: usize, index: u32): Element {
  return changetype<Element>(table + (index << 4));
}

function matches(block: v128, character: u8): v128 {
  return i8x16.eq(block, i8x16.splat(<i8>character));
}

/** The address of the next of `: ; { } "`, or one at or past `end`. */
function findMark(at: usize, end: usize): usize {
  for (; at < end; at += 16) {
    const block = v128.load(at);
    const colons = matches(v128.or(block, i8x16.splat(1)), 0x3b);
    const braces = v128.or(matches(block, 0x7b), matches(block, 0x7d));
    const found = i8x16.bitmask(v128.or(v128.or(colons, braces), matches(block, 0x22)));
    if (found) return at + ctz(found);
  }
  return end;
}

function findByte(at: usize, end: usize, character: u8): usize {
  for (; at < end; at += 16) {
    const found = i8x16.bitmask(matches(v128.load(at), character));
    if (found) return at + ctz(found);
  }
  return end;
}

/**
 * Lists the elements of an ASCII FBX in `table`, after a record 0 for the whole file. Returns their number,
 * or -1 if a block or a string is left open, -2 for a stray brace and -3 for more than `capacity`.
 */
export function indexFbxText(text: usize, length: u32, table: usize, capacity: u32): i32 {
  const end = text + length;
  let count: u32 = 1;
  let parent: u32 = 0;
  let inValues = false;
  let afterMark = text;
  for (let at = findMark(text, end); at < end; at = findMark(afterMark, end)) {
    const mark = load<u8>(at);
    const last = elementAt(table, count - 1);
    if (mark === 0x3b) {
      at = findByte(at, end, 0x0a);
    } else if (mark === 0x22) {
      at = findByte(at + 1, end, 0x22);
      if (at >= end) return UNFINISHED;
    } else if (mark === 0x3a) {
      if (count === capacity) return TOO_MANY;
      let name = at;
      while (name > afterMark && load<u8>(name - 1) > 0x2f && load<u8>(name - 1) < 0x80) name--;
      if (inValues) last.valuesEnd = <u32>(name - text);
      const element = elementAt(table, count++);
      element.nameStart = <u32>(name - text);
      element.colon = <u32>(at - text);
      element.valuesEnd = length;
      element.next = count;
      inValues = true;
    } else {
      if (mark === 0x7b ? !inValues : parent === 0) return MISPLACED;
      if (inValues) last.valuesEnd = <u32>(at - text);
      inValues = false;
      if (mark === 0x7b) {
        last.next = parent;
        parent = count - 1;
      } else {
        const closed = elementAt(table, parent);
        parent = closed.next;
        closed.next = count;
      }
    }
    afterMark = at + 1;
  }
  elementAt(table, 0).next = count;
  return parent === 0 ? count : UNFINISHED;
}

/**
 * Reads numbers between commas and spaces as doubles, and returns how many. A word that is no number, such
 * as `1.#QNAN`, gives NaN. A zero byte must follow the text.
 */
export function parseNumberList(text: usize, length: u32, doubles: usize): u32 {
  const end = text + length;
  let target = doubles;
  for (let at = text; at < end; at++) {
    const first = load<u8>(at);
    if (first <= 0x20 || first === 0x2c) continue;
    if (first === 0x3b) {
      at = findByte(at, end, 0x0a);
      continue;
    }
    at = inline.always(parseNumber(at, target));
    for (; load<u8>(at) !== 0x2c && load<u8>(at) > 0x20; at++) store<f64>(target, NaN);
    target += 8;
  }
  return <u32>((target - doubles) >> 3);
}
