// Inflates deflate streams a piece at a time. Unlike Node's zlib it can stop anywhere, and go on from a saved state,
// which is what reading one file from the middle of a gzipped tar needs.

import { buildBlockCodes, readBlockHeader } from './block-header';
import { DISTANCE_BITS, DISTANCES, END_OF_BLOCK, findLongCode, LITERAL, SYMBOL_BITS, SYMBOLS, UNKNOWN } from './codes';
import { Phase, Stream } from './stream';

function symbolAt(bits: u64): u32 {
  return load<u32>((u32(bits) & ((1 << SYMBOL_BITS) - 1)) << 2, SYMBOLS);
}

/** An entry's base value plus its extra bits, which `bits` starts with. */
function valueAt(entry: u32, bits: u64): u32 {
  return (entry >> 16) + (u32(bits) & ((1 << (entry >> 8)) - 1));
}

/** It may write up to 31 bytes past the match. */
function copyMatch(target: usize, length: u32, distance: u32): void {
  const end = target + length;
  if (distance >= 16) {
    do {
      v128.store(target, v128.load(target - distance));
      v128.store(target, v128.load(target - distance, 16), 16);
      target += 32;
    } while (target < end);
    return;
  }
  // The pattern is repeated across one vector, which is then stored at each multiple of its period.
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let order = lanes;
  for (let period = distance; period < 16; period += distance) {
    order = i8x16.min_u(order, i8x16.sub(lanes, i8x16.splat(i8(period))));
  }
  const pattern = i8x16.swizzle(v128.load(target - distance), order);
  const step = 16 - (16 % distance);
  for (; target < end; target += step) v128.store(target, pattern);
}

function decodeSymbols(
  stream: Stream,
  input: usize,
  inputBytes: u32,
  window: usize,
  target: usize,
  limit: usize,
): usize {
  // The reader runs up to 8 bytes ahead of the bits that have been used.
  const inputLimit = input + inputBytes + 8;
  let next = input + stream.byte + 7;
  let bits = (load<u64>(next - 7) & ((u64(1) << 56) - 1)) >> stream.bit;
  let held = 56 - stream.bit;
  while (target < limit && next < inputLimit) {
    bits |= load<u64>(next) << held;
    next += (63 - held) >> 3;
    held |= 56;
    let entry = inline.always(symbolAt(bits));
    if (entry & LITERAL) {
      store<u8>(target++, entry >> 16);
      bits >>= entry;
      held -= entry & 0xff;
      entry = inline.always(symbolAt(bits));
      if (entry & LITERAL) {
        store<u8>(target++, entry >> 16);
        bits >>= entry;
        held -= entry & 0xff;
        entry = inline.always(symbolAt(bits));
        if (entry & LITERAL) {
          store<u8>(target++, entry >> 16);
          bits >>= entry;
          held -= entry & 0xff;
          continue;
        }
      }
    }
    if (entry & UNKNOWN) entry = findLongCode(SYMBOLS, u32(bits));
    bits >>= entry;
    held -= entry & 0xff;
    if (entry & (LITERAL | END_OF_BLOCK | UNKNOWN)) {
      if (entry & LITERAL) {
        store<u8>(target++, entry >> 16);
        continue;
      }
      if (entry & UNKNOWN) stream.phase = Phase.Damaged;
      else stream.endBlock();
      break;
    }
    const length = inline.always(valueAt(entry, bits));
    bits >>= (entry >> 8) & 31;
    held -= (entry >> 8) & 31;

    if (held < 29) {
      bits |= load<u64>(next) << held;
      next += (63 - held) >> 3;
      held |= 56;
    }
    entry = load<u32>((u32(bits) & ((1 << DISTANCE_BITS) - 1)) << 2, DISTANCES);
    if (entry & UNKNOWN) entry = findLongCode(DISTANCES, u32(bits));
    bits >>= entry;
    const distance = inline.always(valueAt(entry, bits));
    bits >>= (entry >> 8) & 31;
    held -= (entry & 0xff) + ((entry >> 8) & 31);
    if (entry & UNKNOWN || distance > u32(target - window)) {
      stream.phase = Phase.Damaged;
      break;
    }
    inline.always(copyMatch(target, length, distance));
    target += length;
  }
  stream.byte = u32(next - input) - ((held + 7) >> 3);
  stream.bit = (0 - held) & 7;
  return target;
}

/**
 * Inflates to `target` until the stream ends, is found damaged, has used `inputBytes` or has given `outputBytes`, and
 * gives how many bytes it wrote. `windowBytes` of earlier output lie before `target`. It may read 1 KB further and
 * write 66 KB further.
 */
export function inflate(
  state: usize,
  input: usize,
  inputBytes: u32,
  target: usize,
  windowBytes: u32,
  outputBytes: u32,
): u32 {
  const stream = changetype<Stream>(state);
  const limit = target + outputBytes;
  let next = target;
  while (stream.phase < Phase.Ended && stream.byte < inputBytes + u32(stream.phase === Phase.Stored) && next < limit) {
    if (stream.phase === Phase.BetweenBlocks) stream.phase = readBlockHeader(stream, input);
    else if (stream.phase === Phase.Stored) {
      const length = min(stream.storedBytesLeft, min(inputBytes - stream.byte, u32(limit - next)));
      memory.copy(next, input + stream.byte, length);
      next += length;
      stream.byte += length;
      stream.storedBytesLeft -= length;
      if (stream.storedBytesLeft > 0) break;
      stream.endBlock();
    } else if (buildBlockCodes(stream)) {
      next = decodeSymbols(stream, input, inputBytes, target - windowBytes, next, limit);
    } else stream.phase = Phase.Damaged;
  }
  return u32(next - target);
}
