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

// Swizzle patterns. Loaded from memory they stay in registers, where V8 would rebuild a constant at each use.
const FOURTH_PAIR_TO_BACK = memory.data<i16>([-1, -1, -1, -1, 0x0706, 0x0706, 0x0706, 0x0706]);
const LAST_PAIR = memory.data<i16>([0x0f0e]);

/** Modulo 256. */
function sumOfBytes(bytes: usize, length: usize): u32 {
  const end = bytes + length;
  let lanes = i8x16.splat(0);
  for (; bytes + 64 <= end; bytes += 64) {
    const back = i8x16.add(v128.load(bytes, 48), v128.load(bytes, 32));
    lanes = i8x16.add(lanes, i8x16.add(back, i8x16.add(v128.load(bytes, 16), v128.load(bytes))));
  }
  const quarters = i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(lanes));
  let sum = i32x4.extract_lane(quarters, 0) + i32x4.extract_lane(quarters, 1);
  sum += i32x4.extract_lane(quarters, 2) + i32x4.extract_lane(quarters, 3);
  for (; bytes < end; bytes++) sum += load<u8>(bytes);
  return sum & 255;
}

/** The running sums of eight pairs of bytes. */
function runningSums(pairs: v128, fourthPairToBack: v128): v128 {
  let sums = i8x16.add(pairs, i64x2.shl(pairs, 16));
  sums = i8x16.add(sums, i64x2.shl(sums, 32));
  return i8x16.add(sums, i8x16.swizzle(sums, fourthPairToBack));
}

/** `length` is a multiple of 16. Needs 16 spare bytes after `raw`. */
export function unpredict(predicted: usize, raw: usize, length: usize): void {
  const half = length / 2;
  // The odd bytes go on from the last even one. Knowing it, both halves can be summed side by side.
  const lastEven = sumOfBytes(predicted, half);
  const fourthPairToBack = v128.load(FOURTH_PAIR_TO_BACK);
  const lastPair = v128.load16_splat(LAST_PAIR);
  // The 128 that each difference carries cancels at every second pair.
  let carry = v128.xor(i16x8.splat(<i16>(lastEven << 8)), i32x4.splat(0x80800000));
  for (let end = predicted + half; predicted < end; predicted += 16, raw += 32) {
    const even = v128.load(predicted);
    const odd = v128.load(predicted + half);
    const front = i8x16.shuffle(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const back = i8x16.shuffle(even, odd, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
    const frontSums = inline.always(runningSums(front, fourthPairToBack));
    const backSums = inline.always(runningSums(back, fourthPairToBack));
    const middle = i8x16.add(carry, i8x16.swizzle(frontSums, lastPair));
    // The farther store goes first, so that one bounds check covers both.
    v128.store(raw, i8x16.add(backSums, middle), 16);
    v128.store(raw, i8x16.add(frontSums, carry));
    carry = i8x16.add(middle, i8x16.swizzle(backSums, lastPair));
  }
}
