import { seededRandom } from './random.ts';

const RUN = 16;

/** A square of RGB in which stretches of flat colour take turns with noisy ones, as in a painted atlas. */
export function samplePixels(side: number): Buffer {
  const random = seededRandom(side);
  const pixels = Buffer.alloc(side * side * 3);
  for (let at = 0; at < pixels.length; at++) {
    const run = Math.floor(at / 3 / RUN);
    pixels[at] = (((run * RUN) % side) / side) * 60 * (1 + (at % 3)) + (run % 2) * random() * 24;
  }
  return pixels;
}

/** The same as a 24-bit TGA. `side` is a multiple of 16. */
export function sampleTga(side: number, packing: 'plain' | 'run-length'): Buffer {
  const header = Buffer.alloc(18);
  header[2] = packing === 'plain' ? 2 : 10;
  header.writeUInt16LE(side, 12);
  header.writeUInt16LE(side, 14);
  header[16] = 24;
  const pixels = samplePixels(side);
  if (packing === 'plain') return Buffer.concat([header, pixels]);
  const packets = Array.from({ length: (side * side) / RUN }, (_, run) => {
    const isFlat = run % 2 === 0;
    const start = run * RUN * 3;
    return [Uint8Array.of((isFlat ? 128 : 0) + RUN - 1), pixels.subarray(start, start + (isFlat ? 3 : RUN * 3))];
  });
  return Buffer.concat([header, ...packets.flat()]);
}
