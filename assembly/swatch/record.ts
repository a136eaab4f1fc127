// A swatch is what is kept of a splat until its part's box and scales are known. It takes two vectors:
//   x, y, z, RGBA bytes
//   the three log standard deviations, largest first; a zero byte and the three quaternion bytes

export const SWATCH_BYTES: usize = 32;

/** Log sizes are held within these, which also turns a size of zero into a number. */
export const LEAST_LOG_SIZE: f32 = -20;
export const GREATEST_LOG_SIZE: f32 = 28;

/** The shader draws no half-size below 3% of the three's length, so a thinner side need not be stored. */
export const LOG_THINNEST: f32 = -3.507;

/** The swatch whose index is stored at `member`. */
export function swatchAt(swatches: usize, member: usize): usize {
  return swatches + load<u32>(member) * SWATCH_BYTES;
}

/** Clears the last lane, whose bytes would be a slow or invalid float. */
export function firstThree(vector: v128): v128 {
  return v128.and(vector, i32x4(-1, -1, -1, 0));
}
