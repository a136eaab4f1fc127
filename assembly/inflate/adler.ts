const MODULUS: u32 = 65521;
/** Over this many bytes, the sum of every 32nd still fits a signed 16-bit lane. */
const RUN_BYTES: usize = 4096;

function sumOfLanes(lanes: v128): u32 {
  const halves = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

/** Each of eight bytes counts once for itself and for each byte after it in its row. */
function weigh(sums: v128, bytesAfter: i16): u32 {
  return sumOfLanes(i32x4.dot_i16x8_s(sums, i16x8.add(i16x8(8, 7, 6, 5, 4, 3, 2, 1), i16x8.splat(bytesAfter))));
}

/** The checksum that ends a zlib stream. */
export function adler32(bytes: usize, length: usize): u32 {
  const end = bytes + length;
  let low: u32 = 1;
  let high: u32 = 0;
  while (end - bytes >= 32) {
    const run = min(RUN_BYTES, (end - bytes) & ~31);
    let sums = i32x4.splat(0);
    let earlierSums = sums;
    // The sums of the bytes at each place in a row of 32, which are weighted once for the whole run.
    let first = sums;
    let second = sums;
    let third = sums;
    let fourth = sums;
    for (const runEnd = bytes + run; bytes < runEnd; bytes += 32) {
      const front = v128.load(bytes);
      const back = v128.load(bytes, 16);
      const pairs = i16x8.add(i16x8.extadd_pairwise_i8x16_u(front), i16x8.extadd_pairwise_i8x16_u(back));
      earlierSums = i32x4.add(earlierSums, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(pairs));
      first = i16x8.add(first, i16x8.extend_low_i8x16_u(front));
      second = i16x8.add(second, i16x8.extend_high_i8x16_u(front));
      third = i16x8.add(third, i16x8.extend_low_i8x16_u(back));
      fourth = i16x8.add(fourth, i16x8.extend_high_i8x16_u(back));
    }
    const weighted = weigh(first, 24) + weigh(second, 16) + weigh(third, 8) + weigh(fourth, 0);
    high = (high + low * u32(run) + 32 * sumOfLanes(earlierSums) + weighted) % MODULUS;
    low = (low + sumOfLanes(sums)) % MODULUS;
  }
  for (; bytes < end; bytes++) {
    low += load<u8>(bytes);
    high += low;
  }
  return ((high % MODULUS) << 16) | (low % MODULUS);
}
