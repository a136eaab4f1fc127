const MODULUS: u32 = 65521;
/** The sums of this many bytes still fit 32 bits. */
const RUN_BYTES: usize = 4096;

function sumOfLanes(lanes: v128): u32 {
  const halves = i32x4.add(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

/** The checksum that ends a zlib stream. */
export function adler32(bytes: usize, length: usize): u32 {
  const end = bytes + length;
  let low: u32 = 1;
  let high: u32 = 0;
  while (end - bytes >= 16) {
    const run = min(RUN_BYTES, (end - bytes) & ~15);
    let sums = i32x4.splat(0);
    let earlierSums = sums;
    let weighted = sums;
    for (const runEnd = bytes + run; bytes < runEnd; bytes += 16) {
      const front = v128.load8x8_u(bytes);
      const back = v128.load8x8_u(bytes, 8);
      earlierSums = i32x4.add(earlierSums, sums);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(i16x8.add(front, back), i16x8.splat(1)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(front, i16x8(16, 15, 14, 13, 12, 11, 10, 9)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(back, i16x8(8, 7, 6, 5, 4, 3, 2, 1)));
    }
    high = (high + low * u32(run) + 16 * sumOfLanes(earlierSums) + sumOfLanes(weighted)) % MODULUS;
    low = (low + sumOfLanes(sums)) % MODULUS;
  }
  for (; bytes < end; bytes++) {
    low += load<u8>(bytes);
    high += low;
  }
  return ((high % MODULUS) << 16) | (low % MODULUS);
}
