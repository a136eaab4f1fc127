// A pixel is the first four bytes of a vector here.

const BLACK = 0xff << 24;

function pixelAt(address: usize): v128 {
  return v128.load32_zero(address);
}

/** Rounds down, where the instruction rounds up. */
function mean(first: v128, second: v128): v128 {
  return v128.not(i8x16.avgr_u(v128.not(first), v128.not(second)));
}

function distance(first: v128, second: v128): u32 {
  const gaps = v128.or(i8x16.sub_sat_u(first, second), i8x16.sub_sat_u(second, first));
  return i32x4.extract_lane(i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(gaps)), 0);
}

function widened(pixel: v128): v128 {
  return i16x8.extend_low_i8x16_u(pixel);
}

function predict(mode: u32, left: v128, above: usize): v128 {
  const top = pixelAt(above);
  const corner = pixelAt(above - 4);
  switch (mode) {
    case 1:
      return left;
    case 2:
      return top;
    case 3:
      return pixelAt(above + 4);
    case 4:
      return corner;
    case 5:
      return mean(mean(left, pixelAt(above + 4)), top);
    case 6:
      return mean(left, corner);
    case 7:
      return mean(left, top);
    case 8:
      return mean(corner, top);
    case 9:
      return mean(top, pixelAt(above + 4));
    case 10:
      return mean(mean(left, corner), mean(top, pixelAt(above + 4)));
    case 11:
      return v128.bitselect(left, top, i32x4.splat(-i32(distance(top, corner) < distance(left, corner))));
    case 12: {
      const sum = i16x8.add(widened(left), i16x8.sub(widened(top), widened(corner)));
      return i8x16.narrow_i16x8_u(sum, sum);
    }
    case 13: {
      const middle = widened(mean(left, top));
      const step = i16x8.sub(middle, widened(corner));
      const sum = i16x8.add(middle, i16x8.shr_s(i16x8.add(step, i16x8.shr_u(step, 15)), 1));
      return i8x16.narrow_i16x8_u(sum, sum);
    }
    default:
      return i32x4(BLACK, 0, 0, 0);
  }
}

/** Adds its prediction to each pixel of a run. `rowBytes` is 0 in the first row, where nothing is above. */
export function addPredictions(mode: u32, target: usize, end: usize, rowBytes: u32): void {
  for (let left = pixelAt(target - 4); target < end; target += 4) {
    left = i8x16.add(pixelAt(target), inline.always(predict(mode, left, target - rowBytes)));
    v128.store32_lane(target, left, 0);
  }
}
