const TALLY = memory.data(1024, 16);

/**
 * The value below which `share` of the weight lies, for `count` values and weights that each lie `stride` bytes apart.
 * It is found a byte at a time.
 */
export function quantile(values: usize, weights: usize, stride: usize, count: u32, share: f32): f32 {
  let found: u32 = 0;
  let left: f32 = 0;
  for (let shift = 24; shift >= 0; shift -= 8) {
    memory.fill(TALLY, 0, 1024);
    for (let at: usize = 0; at < count * stride; at += stride) {
      // Flipped like this, a float's bits sort as an unsigned number.
      const bits = load<i32>(values + at);
      const digit = (<u32>(bits ^ ((bits >> 31) | 0x80000000)) ^ found) >> shift;
      if (digit < 256) store<f32>(TALLY + (digit << 2), load<f32>(TALLY + (digit << 2)) + load<f32>(weights + at));
      if (shift === 24) left += share * load<f32>(weights + at);
    }
    let chosen: u32 = 0;
    for (let digit: u32 = 0; digit < 256 && (left >= 0 || digit === 0); digit++) {
      const weight = load<f32>(TALLY + (digit << 2));
      if (weight > 0) chosen = digit;
      left -= weight;
    }
    left = max<f32>(0, left + load<f32>(TALLY + (chosen << 2)));
    found |= chosen << shift;
  }
  return reinterpret<f32>(found ^ ((~(<i32>found) >> 31) | 0x80000000));
}
