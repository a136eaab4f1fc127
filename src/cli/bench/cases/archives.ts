import { deflateSync } from 'node:zlib';
import { decodeHex } from '../../../kernels/decode-hex.ts';
import { inflateExactly } from '../../../kernels/inflate.ts';
import { samplePixels } from '../../samples/texture.ts';
import type { BenchCase } from '../case.ts';

const SIDE = 512;

export const cases: BenchCase[] = [
  {
    name: 'kernel/inflate',
    prepare() {
      const pixels = samplePixels(SIDE);
      const packed = deflateSync(pixels, { level: 1 });
      return {
        run: () => inflateExactly(packed, pixels.length),
        bytes: pixels.length,
        item: 'pixels',
        items: SIDE ** 2,
      };
    },
  },
  {
    name: 'kernel/unhex',
    prepare() {
      const digits = Buffer.alloc(2 ** 24, 'c0ffee01');
      return { run: () => decodeHex(digits), bytes: digits.length / 2, item: 'words', items: digits.length / 8 };
    },
  },
];
