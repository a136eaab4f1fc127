import { fail } from './room';

export let input: usize = 0;
/** Both count bits. */
export let position: u32 = 0;
export let limit: u32 = 0;

export function startBits(start: usize, bytes: u32): void {
  input = start;
  position = 0;
  limit = 8 * bytes;
}

/** At least 57 of them. */
export function bitsAt(start: usize, at: u32): u64 {
  return load<u64>(start + (at >> 3)) >> (at & 7);
}

export function moveTo(at: u32): void {
  if (at > limit) fail();
  position = min(at, limit);
}

export function take(count: u32): u32 {
  const value = u32(bitsAt(input, position)) & ((1 << count) - 1);
  moveTo(position + count);
  return value;
}
