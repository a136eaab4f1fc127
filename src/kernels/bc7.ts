import { defineKernels } from './arena.ts';
import type { RgbaImage } from './image.ts';

const openBc7Kernels = defineKernels<typeof import('#dist/kernels/bc7.js')>('bc7');

/** BC7 blocks, row by row from the top: a byte a texel. Both sides must be multiples of 4. */
export function encodeBc7({ width, height, pixels }: RgbaImage): Uint8Array {
  using arena = openBc7Kernels(width * 20);
  const rows = arena.allocate(Uint8Array, width * 16);
  const blockRow = arena.allocate(Uint8Array, width * 4);
  const blocks = new Uint8Array(width * height);
  for (let top = 0; top < height; top += 4) {
    rows.set(pixels.subarray(top * width * 4, (top + 4) * width * 4));
    arena.kernels.encodeBlockRow(rows.byteOffset, width, blockRow.byteOffset);
    blocks.set(blockRow, top * width);
  }
  return blocks;
}
