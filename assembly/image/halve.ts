import { reduceRow } from './reduce-row';

/** Averages two rows with no weights. Returns false if any pixel was not opaque, and so needed them. */
function halveOpaqueRow(top: usize, bottom: usize, output: usize, outputWidth: u32): bool {
  let alphas = i32x4.splat(-1);
  for (let x: u32 = 0; x < outputWidth; x += 4) {
    const topLeft = v128.load(top + x * 8);
    const topRight = v128.load(top + x * 8, 16);
    const bottomLeft = v128.load(bottom + x * 8);
    const bottomRight = v128.load(bottom + x * 8, 16);
    alphas = v128.and(alphas, v128.and(v128.and(topLeft, topRight), v128.and(bottomLeft, bottomRight)));
    const left = i8x16.avgr_u(topLeft, bottomLeft);
    const right = i8x16.avgr_u(topRight, bottomRight);
    // The average of complements rounds down, which cancels the rounding up above.
    const even = v128.not(i32x4.shuffle(left, right, 0, 2, 4, 6));
    const odd = v128.not(i32x4.shuffle(left, right, 1, 3, 5, 7));
    v128.store(output + x * 4, v128.not(i8x16.avgr_u(even, odd)));
  }
  return !v128.any_true(v128.andnot(i32x4.splat(0xff000000), alphas));
}

/** The next mipmap of an RGBA image: each side halved, rounded down. `sums` is as for `reduceRow`. */
export function halve(input: usize, width: u32, height: u32, sums: usize, output: usize): void {
  const outputWidth = max<u32>(1, width >> 1);
  const outputHeight = max<u32>(1, height >> 1);
  for (let y: u32 = 0; y < outputHeight; y++) {
    const first = (y * height) / outputHeight;
    const rows = ((y + 1) * height) / outputHeight - first;
    const top = input + first * width * 4;
    const row = output + y * outputWidth * 4;
    const done = rows === 2 && width % 8 === 0 && halveOpaqueRow(top, top + width * 4, row, outputWidth);
    if (!done) reduceRow(top, width, rows, sums, row, outputWidth);
  }
}
