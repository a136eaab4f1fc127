import { DISTANCE_BITS, DISTANCES, END_OF_BLOCK, findLongCode, LITERAL, SYMBOL_BITS, SYMBOLS, UNKNOWN } from './codes';
import { Phase, Stream } from './stream';

/** For each distance below 16: the lanes that repeat its pattern across a vector, and how many whole periods fill. */
const PATTERNS = memory.data(256, 16);
const PATTERN_STEPS = memory.data(16);
for (let at = 16; at < 256; at++) {
  store<u8>(PATTERNS + at, (at & 15) % (at >> 4));
  store<u8>(PATTERN_STEPS + (at >> 4), 16 - (16 % (at >> 4)));
}

function symbolAt(bits: u64): u32 {
  return load<u32>((u32(bits) & ((1 << SYMBOL_BITS) - 1)) << 2, SYMBOLS);
}

/** An entry's base value plus the extra bits after its code, which `bits` starts with. */
function valueAt(entry: u32, bits: u64): u32 {
  return (entry >> 16) + ((u32(bits) & ~(-1 << entry)) >> (entry >> 8));
}

/** It may write up to 31 bytes past the match. */
function copyMatch(target: usize, length: u32, distance: u32): void {
  const end = target + length;
  if (distance >= 16) {
    v128.store(target, v128.load(target - distance));
    for (target += 16; target < end; target += 32) {
      v128.store(target, v128.load(target - distance));
      v128.store(target, v128.load(target - distance, 16), 16);
    }
    return;
  }
  const pattern = i8x16.swizzle(v128.load(target - distance), v128.load(distance << 4, PATTERNS));
  do {
    v128.store(target, pattern);
    target += load<u8>(distance, PATTERN_STEPS);
  } while (target < end);
}

/** Decodes the current block until it ends or a limit is reached, and gives where the output has got to. */
export function decodeSymbols(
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
  let bits = load<u64>(next - 7) >> stream.bit;
  // Whole entries are taken off it, so only its lowest six bits count.
  let held = 56 - stream.bit;
  // Each symbol is looked up before the last is finished with, so that the two overlap.
  let entry = inline.always(symbolAt(bits));
  while (target < limit && next < inputLimit) {
    bits |= load<u64>(next) << held;
    next += (~held >> 3) & 7;
    held |= 56;
    if (entry & LITERAL) {
      store<u8>(target++, entry >> 16);
      bits >>= entry;
      held -= entry;
      entry = inline.always(symbolAt(bits));
      if (entry & LITERAL) {
        store<u8>(target++, entry >> 16);
        bits >>= entry;
        held -= entry;
        entry = inline.always(symbolAt(bits));
        if (entry & LITERAL) {
          store<u8>(target++, entry >> 16);
          bits >>= entry;
          held -= entry;
          entry = inline.always(symbolAt(bits));
          continue;
        }
      }
    }
    if (entry & (END_OF_BLOCK | UNKNOWN)) {
      if (entry & UNKNOWN) entry = inline.always(findLongCode(SYMBOLS, u32(bits)));
      if (entry & (LITERAL | END_OF_BLOCK | UNKNOWN)) {
        bits >>= entry;
        held -= entry;
        if (!(entry & LITERAL)) {
          if (entry & UNKNOWN) stream.phase = Phase.Damaged;
          else stream.endBlock();
          break;
        }
        store<u8>(target++, entry >> 16);
        entry = inline.always(symbolAt(bits));
        continue;
      }
    }
    const length = inline.always(valueAt(entry, bits));
    bits >>= entry;
    held -= entry;

    // A refill leaves 64 true bits, and 53 at most have been used since, so the look-up need not wait for this one.
    entry = load<u32>((u32(bits) & ((1 << DISTANCE_BITS) - 1)) << 2, DISTANCES);
    bits |= load<u64>(next) << held;
    next += (~held >> 3) & 7;
    held |= 56;
    if (entry & UNKNOWN) entry = inline.always(findLongCode(DISTANCES, u32(bits)));
    const distance = inline.always(valueAt(entry, bits));
    // An unknown code gives a distance of 0.
    if (distance - 1 >= u32(target - window)) {
      stream.phase = Phase.Damaged;
      break;
    }
    bits >>= entry;
    held -= entry;
    entry = inline.always(symbolAt(bits));
    inline.always(copyMatch(target, length, distance));
    target += length;
  }
  stream.byte = u32(next - input) - (((held & 63) + 7) >> 3);
  stream.bit = (0 - held) & 7;
  return target;
}
