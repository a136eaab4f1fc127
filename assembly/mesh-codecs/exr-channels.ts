// An EXR scanline holds its channels one after another, in the order A, B, G, R. Scanlines run down the
// picture and Unity's pixels run up it, so the first scanline of a block is its last row of pixels.

/** Four floats from each of four places, transposed into four others. */
function transpose(from: usize, fromStep: usize, to: usize, toStep: usize): void {
  const first = v128.load(from);
  const second = v128.load(from + fromStep);
  const third = v128.load(from + fromStep * 2);
  const fourth = v128.load(from + fromStep * 3);
  const lowEven = v128.shuffle<f32>(first, third, 0, 4, 1, 5);
  const highEven = v128.shuffle<f32>(first, third, 2, 6, 3, 7);
  const lowOdd = v128.shuffle<f32>(second, fourth, 0, 4, 1, 5);
  const highOdd = v128.shuffle<f32>(second, fourth, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f32>(lowEven, lowOdd, 0, 4, 1, 5));
  v128.store(to + toStep, v128.shuffle<f32>(lowEven, lowOdd, 2, 6, 3, 7));
  v128.store(to + toStep * 2, v128.shuffle<f32>(highEven, highOdd, 0, 4, 1, 5));
  v128.store(to + toStep * 3, v128.shuffle<f32>(highEven, highOdd, 2, 6, 3, 7));
}

/** RGBA `pixels` to `scanlines`. The width is a multiple of 4. */
export function splitChannels(pixels: usize, scanlines: usize, width: usize, rows: usize): void {
  const plane = width * 4;
  for (let row: usize = 0; row < rows; row++) {
    const source = pixels + row * plane * 4;
    const red = scanlines + (rows - row) * plane * 4 - plane;
    for (let column: usize = 0; column < width; column += 4) {
      inline.always(transpose(source + column * 16, 16, red + column * 4, 0 - plane));
    }
  }
}

/** The reverse, for any width. */
export function mergeChannels(scanlines: usize, pixels: usize, width: usize, rows: usize): void {
  const plane = width * 4;
  for (let row: usize = 0; row < rows; row++) {
    const target = pixels + row * plane * 4;
    const red = scanlines + (rows - row) * plane * 4 - plane;
    let column: usize = 0;
    for (; column + 4 <= width; column += 4) {
      inline.always(transpose(red + column * 4, 0 - plane, target + column * 16, 16));
    }
    for (; column < width; column++) {
      for (let channel: usize = 0; channel < 4; channel++) {
        store<u32>(target + column * 16 + channel * 4, load<u32>(red + column * 4 - channel * plane));
      }
    }
  }
}
