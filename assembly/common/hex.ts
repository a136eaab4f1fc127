function encodeVector(bytes: v128, target: usize): void {
  const digits = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  const high = i8x16.swizzle(digits, i8x16.shr_u(bytes, 4));
  const low = i8x16.swizzle(digits, v128.and(bytes, i8x16.splat(15)));
  v128.store(target, i8x16.shuffle(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  v128.store(target + 16, i8x16.shuffle(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31));
}

/** Writes two lowercase digits for each of `length` bytes. Both arrays are used in whole 64-byte steps of the source. */
export function encodeHex(source: usize, length: usize, target: usize): void {
  for (const end = source + length; source < end; source += 64, target += 128) {
    encodeVector(v128.load(source), target);
    encodeVector(v128.load(source + 16), target + 32);
    encodeVector(v128.load(source + 32), target + 64);
    encodeVector(v128.load(source + 48), target + 96);
  }
}
