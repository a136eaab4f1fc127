// Both kernels turn pixels of 3 or 4 bytes, red or blue first, into one row of RGBA. They read and write
// up to 16 bytes past a row's end.

/** Picks four pixels' channels in RGBA order. An index of -1 gives zero. */
function channelOrder(channels: u32, blueFirst: bool): v128 {
  if (channels === 3) {
    return blueFirst
      ? i8x16(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1)
      : i8x16(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
  }
  return blueFirst
    ? i8x16(2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15)
    : i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

export function convertRow(input: usize, width: u32, channels: u32, blueFirst: bool, output: usize): void {
  const order = channelOrder(channels, blueFirst);
  const alpha = i32x4.splat(channels === 3 ? 0xff000000 : 0);
  for (let x: u32 = 0; x < width; x += 4) {
    v128.store(output + x * 4, v128.or(i8x16.swizzle(v128.load(input + x * channels), order), alpha));
  }
}

/**
 * Averages `rows` rows of RGBA down to `outputWidth` pixels. Colours are weighted by alpha, so that what is
 * painted under clear texels does not tint an edge, but never by zero, since opaque materials show it.
 * `sums` holds 16 bytes for each input column.
 */
export function reduceRow(input: usize, width: u32, rows: u32, sums: usize, output: usize, outputWidth: u32): void {
  const alphas = i8x16(3, -1, 3, -1, 3, -1, -1, -1, 7, -1, 7, -1, 7, -1, -1, -1);
  const ones = i16x8.splat(1);
  for (let x: u32 = 0; x < width; x += 2) {
    let left = i32x4.splat(0);
    let right = i32x4.splat(0);
    for (let row: u32 = 0; row < rows; row++) {
      const pair = v128.load64_zero(input + (row * width + x) * 4);
      const weighted = i16x8.mul(i16x8.extend_low_i8x16_u(pair), i16x8.add(i8x16.swizzle(pair, alphas), ones));
      left = i32x4.add(left, i32x4.extend_low_i16x8_u(weighted));
      right = i32x4.add(right, i32x4.extend_high_i16x8_u(weighted));
    }
    v128.store(sums + x * 16, left);
    v128.store(sums + x * 16, right, 16);
  }

  const colorLanes = i32x4(-1, -1, -1, 0);
  let column: u32 = 0;
  for (let x: u32 = 0; x < outputWidth; x++) {
    const end = ((x + 1) * width) / outputWidth;
    const count = f32x4.splat(<f32>((end - column) * rows));
    let sum = f32x4.splat(0);
    for (; column < end; column++) sum = f32x4.add(sum, f32x4.convert_i32x4_s(v128.load(sums + column * 16)));
    const weights = f32x4.add(count, v128.and(f32x4.splat(f32x4.extract_lane(sum, 3)), colorLanes));
    const mean = i32x4.trunc_sat_f32x4_s(f32x4.nearest(f32x4.div(sum, weights)));
    const words = i16x8.narrow_i32x4_u(mean, mean);
    store<i32>(output + x * 4, i32x4.extract_lane(i8x16.narrow_i16x8_u(words, words), 0));
  }
}
