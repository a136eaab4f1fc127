import { parseNumber } from '../common/parse-number';
import { fromHalves } from './fields';

/** A property has three bytes: its type, its length's type (or `NO_LIST`) and whether it is wanted. At 4 is a float to add. */
const PROPERTY_BYTES: usize = 8;
const NO_LIST: u32 = 255;
/** Types are numbered as in the host's `TYPE_BYTES`. */
const TYPE_BYTES = memory.data<u8>([1, 1, 2, 2, 4, 4, 4, 8, 2]);
const HALF: u32 = 8;
const ASCII = 0;
const BIG_ENDIAN = 2;
/** A wanted list gives its length and its first four items, as integers. */
const LIST_ITEMS: u32 = 4;

const PARSED = memory.data(8, 8);

let cursor: usize = 0;
let limit: usize = 0;
let encoding = 0;
let malformed = false;

function nextBinary(type: u32): f64 {
  const size = <u32>load<u8>(TYPE_BYTES + type);
  const stored = load<u64>(cursor);
  const bits = encoding === BIG_ENDIAN ? bswap<u64>(stored) >> (64 - 8 * size) : stored;
  cursor += size;
  switch (type) {
    case 0:
      return <i8>bits;
    case 1:
      return <u8>bits;
    case 2:
      return <i16>bits;
    case 3:
    case HALF:
      return <u16>bits;
    case 4:
      return <i32>bits;
    case 5:
      return <u32>bits;
    case 6:
      return reinterpret<f32>(<u32>bits);
    default:
      return reinterpret<f64>(bits);
  }
}

const isLineEnd = (code: u32): bool => code === 10 || code === 13;

function skipBlanks(): void {
  while (load<u8>(cursor) === 32 || load<u8>(cursor) === 9) cursor++;
}

/** What C libraries print for values that are not finite: `nan`, `-inf`, `Infinity`, `1.#INF`, `-1.#IND`. */
function notFinite(start: usize): f64 {
  const sign = load<u8>(start);
  let word = start + <usize>(sign === 0x2d || sign === 0x2b);
  const windowsStyle = (load<u32>(word) & 0xffffff) === 0x232e31;
  if (windowsStyle) word += 3;
  const letters = (load<u32>(word) | 0x202020) & 0xffffff;
  while (load<u8>(cursor) > 32) cursor++;
  if (letters === 0x666e69) return sign === 0x2d ? -Infinity : Infinity;
  if (letters !== 0x6e616e && !windowsStyle) malformed = true;
  return NaN;
}

function nextText(): f64 {
  skipBlanks();
  const start = cursor;
  cursor = parseNumber(start, PARSED);
  return cursor > start && load<u8>(cursor) <= 32 ? load<f64>(PARSED) : notFinite(start);
}

function nextValue(type: u32): f64 {
  const value = encoding === ASCII ? nextText() : nextBinary(type);
  return type === HALF ? f32x4.extract_lane(fromHalves(i32x4.splat(<i32>value)), 0) : value;
}

/** Reads one record, and returns where the next goes. It is whole only if `cursor` ends up within `limit`. */
function readRecord(properties: usize, propertiesEnd: usize, target: usize): usize {
  for (
    let property = properties;
    property < propertiesEnd && cursor <= limit && !malformed;
    property += PROPERTY_BYTES
  ) {
    const type = <u32>load<u8>(property);
    const lengthType = <u32>load<u8>(property, 1);
    const wanted = load<bool>(property, 2);
    if (lengthType === NO_LIST) {
      store<f32>(target, <f32>(nextValue(type) + load<f32>(property, 4)));
      if (wanted) target += 4;
      continue;
    }
    const length = nextValue(lengthType);
    if (!(length >= 0)) malformed = true;
    store<u32>(target, <u32>length);
    for (let item: u32 = 0; item < <u32>length && cursor <= limit && !malformed; item++) {
      const value = nextValue(type);
      if (item < LIST_ITEMS) store<i32>(target + 4 * item, <i32>value, 4);
    }
    if (wanted) target += 4 + 4 * LIST_ITEMS;
  }
  return target;
}

/**
 * Reads up to `most` records of any PLY element, from the address in `position` up to `end`, and moves
 * `position` past them. Text must be followed by a zero byte. Returns how many were whole, or -1 for one that
 * does not fit its properties. `target` needs room for one list more than it keeps.
 */
export function readPlyRecords(
  position: usize,
  end: usize,
  fileEncoding: i32,
  properties: usize,
  propertyCount: u32,
  most: i32,
  target: usize,
): i32 {
  cursor = load<u32>(position);
  limit = end;
  encoding = fileEncoding;
  malformed = false;
  for (let count = 0; count < most; count++) {
    if (encoding === ASCII) while (cursor < end && load<u8>(cursor) <= 32) cursor++;
    target = readRecord(properties, properties + PROPERTY_BYTES * propertyCount, target);
    if (encoding === ASCII) {
      skipBlanks();
      // A last line that lacks values is a file cut short.
      if (cursor + <usize>malformed >= end) return count;
      if (!isLineEnd(load<u8>(cursor))) return -1;
    }
    if (cursor > end) return count;
    if (malformed) return -1;
    store<u32>(position, cursor);
  }
  return most;
}
