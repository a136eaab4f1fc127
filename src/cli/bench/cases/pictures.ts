import { mat4 } from 'gl-matrix';
import { type Gaussians, gaussiansOf } from '../../../data/splat/gaussians.ts';
import { memorySource, type SplatSource } from '../../../data/splat/source.ts';
import { standalone } from '../../../engine/standalone.ts';
import { encodePng } from '../../../formats/png.ts';
import { mipmapsOf, type RgbaImage } from '../../../kernels/image.ts';
import { DepthSorter, type Frustum } from '../../../render/depth-sort.ts';
import { sampleCaptureRows } from '../../samples/capture.ts';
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
      return { run: () => run(image), bytes: image.pixels.length, item: 'pixels', items: width * height };
    },
  };
}

const SPLATS = 50_000;

async function sampleGaussians(source: SplatSource): Promise<Gaussians> {
  return (await standalone({}, (context) => gaussiansOf(source, context))).value;
}

export const cases: BenchCase[] = [
  {
    name: 'kernel/gaussians',
    prepare() {
      const rows = sampleCaptureRows(SPLATS);
      return {
        run: () => sampleGaussians(memorySource(rows, 3)),
        bytes: rows.byteLength,
        item: 'splats',
        items: SPLATS,
      };
    },
  },
  {
    name: 'kernel/sort-gaussians',
    async prepare() {
      const { centers, count } = await sampleGaussians(memorySource(sampleCaptureRows(SPLATS), 3));
      const sorter = new DepthSorter(centers);
      const view: Frustum = {
        toCamera: mat4.fromTranslation([], [0, 0, 5]),
        near: 0.1,
        slopes: [-1, 1, -1, 1],
        reach: 3,
      };
      return { run: () => sorter.sort(view), bytes: centers.byteLength, item: 'splats', items: count };
    },
  },
  imageCase('kernel/mipmaps', 1024, 1024, mipmapsOf),
  imageCase('encode/png', 960, 720, (image) => encodePng({ ...image, channels: 4 })),
];
