import { encodePng } from '../../../formats/png.ts';
import { mipmapsOf, type RgbaImage } from '../../../kernels/image.ts';
import type { BenchCase } from '../case.ts';

/** Smooth shades with a little grain, as a texture or a render has. */
function shadedImage(width: number, height: number): RgbaImage {
  const pixels = new Uint8Array(width * height * 4);
  const words = new Uint32Array(pixels.buffer);
  for (let at = 0; at < words.length; at++) {
    const grain = Math.imul(at, 0x9e3779b1) >>> 30;
    words[at] = 0xff400000 | (((at / width) >> 3) << 8) | (((at % width) >> 3) + grain);
  }
  return { width, height, pixels };
}

function imageCase(name: string, width: number, height: number, run: (image: RgbaImage) => unknown): BenchCase {
  return {
    name,
    prepare() {
      const image = shadedImage(width, height);
      return { run: () => run(image), bytes: image.pixels.length, items: width * height };
    },
  };
}

export const cases: BenchCase[] = [
  imageCase('kernel/mipmaps', 1024, 1024, mipmapsOf),
  imageCase('encode/png', 960, 720, (image) => encodePng({ ...image, channels: 4 })),
];
