// The Direct Model Importer's float pixels: one vector a pixel, or four indices as float values.

/** Vectors of `width` floats (2 or 3) to pixels, whose other channels become 0. */
export function packVectors(vectors: usize, pixels: usize, count: usize, width: usize): void {
  const kept = width === 3 ? i32x4(-1, -1, -1, 0) : i32x4(-1, -1, 0, 0);
  for (let end = pixels + count * 16; pixels < end; pixels += 16, vectors += width * 4) {
    v128.store(pixels, v128.and(v128.load(vectors), kept));
  }
}

/** The reverse, in place: the vectors end up at the start of `pixels`. */
export function unpackVectors(pixels: usize, count: usize, width: usize): void {
  let vector = pixels;
  for (let end = pixels + count * 16; pixels < end; pixels += 16, vector += width * 4) {
    v128.store(vector, v128.load(pixels));
  }
}

/** In place. The unused channels of the last pixel become 0. */
export function packIndices(pixels: usize, count: usize): void {
  let at: usize = 0;
  for (; at < count * 4; at += 16) v128.store(pixels + at, f32x4.convert_i32x4_s(v128.load(pixels + at)));
  memory.fill(pixels + count * 4, 0, at - count * 4);
}

/** In place, cutting toward zero as the importer does. A NaN or a negative value becomes too high an index. */
export function unpackIndices(pixels: usize, count: usize): void {
  for (let end = pixels + count * 4; pixels < end; pixels += 16) {
    const values = v128.load(pixels);
    v128.store(pixels, v128.or(i32x4.trunc_sat_f32x4_s(values), f32x4.ne(values, values)));
  }
}
