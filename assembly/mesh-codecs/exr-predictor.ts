// Before deflating a block, EXR puts its even bytes ahead of its odd ones, then stores each byte as its
// difference from the one before, plus 128. The very first byte is stored as it is.

function differences(bytes: v128, before: v128): v128 {
  const previous = i8x16.shuffle(before, bytes, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
  return v128.xor(i8x16.sub(bytes, previous), i8x16.splat(-128));
}

/** `length` is a multiple of 32. */
export function predict(raw: usize, predicted: usize, length: usize): void {
  const half = length / 2;
  let lastEven = i8x16.splat(-128);
  let lastOdd = v128.load8_splat(raw + length - 2);
  for (let at: usize = 0; at < half; at += 16) {
    const low = v128.load(raw + at * 2);
    const high = v128.load(raw + at * 2, 16);
    const lowBytes = i16x8.splat(255);
    const even = i8x16.narrow_i16x8_u(v128.and(low, lowBytes), v128.and(high, lowBytes));
    const odd = i8x16.narrow_i16x8_u(i16x8.shr_u(low, 8), i16x8.shr_u(high, 8));
    v128.store(predicted + at, inline.always(differences(even, lastEven)));
    v128.store(predicted + half + at, inline.always(differences(odd, lastOdd)));
    lastEven = even;
    lastOdd = odd;
  }
}

/** `length` is a multiple of 16. Overwrites `predicted`, and needs 16 spare bytes after `raw`. */
export function unpredict(predicted: usize, raw: usize, length: usize): void {
  let carry = i8x16.splat(-128);
  for (let at: usize = 0; at < length; at += 16) {
    // A running sum within each 8 bytes, then across them.
    let sums = v128.xor(v128.load(predicted + at), i8x16.splat(-128));
    sums = i8x16.add(sums, i64x2.shl(sums, 8));
    sums = i8x16.add(sums, i64x2.shl(sums, 16));
    sums = i8x16.add(sums, i64x2.shl(sums, 32));
    sums = i8x16.add(sums, i8x16.swizzle(sums, i8x16(-1, -1, -1, -1, -1, -1, -1, -1, 7, 7, 7, 7, 7, 7, 7, 7)));
    v128.store(predicted + at, i8x16.add(sums, carry));
    carry = i8x16.add(
      carry,
      i8x16.swizzle(sums, i8x16(15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15)),
    );
  }
  const half = length / 2;
  for (let at: usize = 0; at < half; at += 16) {
    const even = v128.load(predicted + at);
    const odd = v128.load(predicted + half + at);
    v128.store(raw + at * 2, i8x16.shuffle(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(
      raw + at * 2,
      i8x16.shuffle(even, odd, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31),
      16,
    );
  }
}
