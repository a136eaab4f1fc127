import { bitsAt, input, limit, moveTo, position, take } from './bits';
import { Code, entryAt, readCode, readSymbol } from './codes';
import { fail, hasFailed, reserve } from './room';

const LITERALS: u32 = 256;
/** Green's alphabet goes on with the lengths of copies, and from here with the places of the colour cache. */
const FIRST_CACHED: u32 = LITERALS + 24;
const DISTANCES: u32 = 40;
const MOST_CACHE_BITS: u32 = 11;
const CACHE = memory.data(4 << MOST_CACHE_BITS, 4);

/** A group is five codes. */
enum Channel {
  Green,
  Red,
  Blue,
  Alpha,
  Distance,
}
const GROUP_BYTES: u32 = 5 * offsetof<Code>();

/** The shortest distances stand for the pixels nearby, nearest first. Each is two bytes: rows up, and columns left. */
const NEIGHBOR_COUNT: u32 = 120;
const NEIGHBORS = memory.data(2 * NEIGHBOR_COUNT);
let filled = NEIGHBORS;
for (let square = 1; filled < NEIGHBORS + 2 * NEIGHBOR_COUNT; square++) {
  for (let up = 7; up >= 0; up--) {
    for (let left = 8; left > (up > 0 ? -8 : 0); left--) {
      if (up * up + left * left !== square) continue;
      store<i8>(filled++, up);
      store<i8>(filled++, left);
    }
  }
}

export function tilesAlong(length: u32, tileBits: u32): u32 {
  return (length + (1 << tileBits) - 1) >> tileBits;
}

function codeOf(group: usize, channel: Channel): Code {
  return changetype<Code>(group + channel * offsetof<Code>());
}

function remember(pixel: u32, cacheBits: u32): void {
  store<u32>(CACHE + 4 * ((pixel * 0x1e35a7bd) >> (32 - cacheBits)), pixel);
}

/** A length or a distance, from its symbol and the bits after it. */
function readAmount(symbol: u32): u32 {
  if (symbol < 4) return symbol + 1;
  const extra = (symbol - 2) >> 1;
  return ((2 + (symbol & 1)) << extra) + take(extra) + 1;
}

function readDistance(group: usize, width: u32): u32 {
  const amount = readAmount(readSymbol(codeOf(group, Channel.Distance)));
  if (amount > NEIGHBOR_COUNT) return amount - NEIGHBOR_COUNT;
  const neighbor = NEIGHBORS + 2 * (amount - 1);
  return max(i32(load<i8>(neighbor)) * i32(width) + load<i8>(neighbor, 1), 1);
}

/** Decodes pixels until `stop`, or until one is a copy, whose green symbol is left unread. Gives where it got to. */
function decodeSingles(group: usize, target: usize, stop: usize, cacheBits: u32): usize {
  const green = codeOf(group, Channel.Green);
  const red = codeOf(group, Channel.Red);
  const blue = codeOf(group, Channel.Blue);
  const alpha = codeOf(group, Channel.Alpha);
  let at = position;
  for (; target < stop && at <= limit; target += 4) {
    let bits = bitsAt(input, at);
    const first = inline.always(entryAt(green, bits));
    let pixel: u32 = 0;
    if (first >> 4 < LITERALS) {
      bits >>= first & 15;
      const second = inline.always(entryAt(red, bits));
      bits >>= second & 15;
      const third = inline.always(entryAt(blue, bits));
      const taken = (first & 15) + (second & 15) + (third & 15);
      at += taken;
      bits = taken > 57 - 15 ? bitsAt(input, at) : bits >> (third & 15);
      const fourth = inline.always(entryAt(alpha, bits));
      at += fourth & 15;
      pixel = ((fourth >> 4) << 24) | ((second >> 4) << 16) | ((first >> 4) << 8) | (third >> 4);
    } else if (first >> 4 >= FIRST_CACHED) {
      at += first & 15;
      pixel = load<u32>(CACHE + 4 * ((first >> 4) - FIRST_CACHED));
    } else break;
    store<u32>(target, pixel);
    if (cacheBits > 0) inline.always(remember(pixel, cacheBits));
  }
  moveTo(at);
  return target;
}

/** Gives where the copy ends. */
function decodeCopy(group: usize, start: usize, target: usize, end: usize, width: u32, cacheBits: u32): usize {
  const bytes: u32 = 4 * readAmount(readSymbol(codeOf(group, Channel.Green)) - LITERALS);
  const back: u32 = 4 * readDistance(group, width);
  if (back > u32(target - start) || bytes > u32(end - target)) {
    fail();
    return end;
  }
  for (const stop = target + bytes; target < stop; target += 4) {
    const pixel = load<u32>(target - back);
    store<u32>(target, pixel);
    if (cacheBits > 0) inline.always(remember(pixel, cacheBits));
  }
  return target;
}

function readGroups(count: u32, cacheBits: u32): usize {
  const groups = reserve(count * GROUP_BYTES);
  for (let group = groups; group < groups + count * GROUP_BYTES && !hasFailed(); group += GROUP_BYTES) {
    readCode(codeOf(group, Channel.Green), FIRST_CACHED + (cacheBits > 0 ? 1 << cacheBits : 0));
    for (let channel = Channel.Red; channel <= Channel.Alpha; channel++) readCode(codeOf(group, channel), LITERALS);
    readCode(codeOf(group, Channel.Distance), DISTANCES);
  }
  return groups;
}

/** One that steers the decoding of the main image. */
export function readSmallImage(width: u32, height: u32): usize {
  const pixels = reserve(4 * width * height);
  decodeImage(width, height, pixels, false);
  return pixels;
}

/** Only the main image may change its group of codes from tile to tile. */
export function decodeImage(width: u32, height: u32, start: usize, isMain: bool): void {
  const hasCache = take(1);
  const cacheBits = hasCache ? take(4) : 0;
  if (hasCache && cacheBits - 1 >= MOST_CACHE_BITS) fail();
  const isTiled = isMain && take(1) === 1;
  const tileBits: u32 = isTiled ? take(3) + 2 : 14;
  const across = tilesAlong(width, tileBits);
  const down = tilesAlong(height, tileBits);
  const tiles = isTiled ? readSmallImage(across, down) : 0;
  if (hasFailed()) return;
  let lastGroup: u32 = 0;
  for (let tile: u32 = 0; isTiled && tile < across * down; tile++)
    lastGroup = max<u32>(lastGroup, load<u16>(tiles + 4 * tile, 1));
  const groups = readGroups(lastGroup + 1, cacheBits);

  memory.fill(CACHE, 0, 4 << MOST_CACHE_BITS);
  const end = start + 4 * width * height;
  for (let target = start, row = start, y: u32 = 0; target < end && !hasFailed(); ) {
    for (; target >= row + 4 * width; row += 4 * width) y++;
    const column = u32(target - row) >> (2 + tileBits);
    const number: u32 = isTiled ? load<u16>(tiles + 4 * ((y >> tileBits) * across + column), 1) : 0;
    const group = groups + number * GROUP_BYTES;
    const stop = row + 4 * min(width, (column + 1) << tileBits);
    target = decodeSingles(group, target, stop, cacheBits);
    if (target < stop && !hasFailed()) target = decodeCopy(group, start, target, end, width, cacheBits);
  }
}
