/** Writes two lowercase digits for each of `length` bytes. Both arrays are used in whole 16-byte steps of the source. */
export function encodeHex(source: usize, length: usize, target: usize): void {
  const digits = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  const lowNibble = i8x16.splat(15);
  for (const end = source + length; source < end; source += 16, target += 32) {
    const bytes = v128.load(source);
    const high = i8x16.swizzle(digits, v128.and(i16x8.shr_u(bytes, 4), lowNibble));
    const low = i8x16.swizzle(digits, v128.and(bytes, lowNibble));
    v128.store(target, i8x16.shuffle(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(target, i8x16.shuffle(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
  }
}
