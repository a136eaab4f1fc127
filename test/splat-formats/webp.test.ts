import fc from 'fast-check';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { decodeLosslessWebp } from '../../src/kernels/webp.ts';

/** Each leads the encoder to other transforms and codes. */
const PAINTERS = [
  (_x, _y, _channel, random) => random() * 256,
  (_x, _y, _channel, random) => -Math.log2(1 - random()) * 1.5,
  (x, y, channel, random) => 128 + 100 * Math.sin(x / 9 + channel) * Math.cos(y / (5 + channel)) + random() * 3,
  (x, y, channel, random) => (x * y) / 9 + channel * 20 + ((x >> 4) % 2 ? random() * 40 : 0),
  (x, y, channel) => ((x % 7) * 31 + (y % 11) * 17 + (x >> 4) * (y >> 4)) * (channel + 1),
  ...[2, 4, 16, 200].map((colors) => (x, y, channel) => 255 - ((x * x + y * 3) % colors) * (channel + 1)),
];

const images = fc.record({
  width: fc.integer({ min: 1, max: 200 }),
  height: fc.integer({ min: 1, max: 150 }),
  channels: fc.constantFrom(3, 4),
  paint: fc.constantFrom(...PAINTERS),
  effort: fc.integer({ min: 0, max: 5 }),
});

function encode({ width, height, channels, paint, effort }) {
  const random = seededRandom(width);
  const pixels = new Uint8Array(width * height * channels).map((_, at) =>
    paint(Math.floor(at / channels) % width, Math.floor(at / channels / width), at % channels, random),
  );
  return sharp(pixels, { raw: { width, height, channels } }).webp({ lossless: true, effort }).toBuffer();
}

const pixelsOf = (file) => sharp(file).ensureAlpha().raw().toBuffer();

test('lossless WebP decodes as it does in libwebp', async () => {
  const property = fc.asyncProperty(images, async (image) => {
    const file = await encode(image);
    assert.ok((await pixelsOf(file)).equals(decodeLosslessWebp(file, image.width, image.height)));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a damaged one is passed over, or decodes as it does in libwebp', async () => {
  const property = fc.asyncProperty(images, fc.nat(), fc.nat(7), async (image, place, bit) => {
    const file = await encode(image);
    assert.is(decodeLosslessWebp(file.subarray(0, -4), image.width, image.height), undefined);
    // The transforms and codes come first.
    file[25 + (place % Math.min(file.length - 25, 300))] ^= 1 << bit;
    const pixels = decodeLosslessWebp(file, image.width, image.height);
    if (pixels) assert.ok((await pixelsOf(file)).equals(pixels));
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('a lossy one, or one of another size, is passed over', async () => {
  const grey = sharp({ create: { width: 8, height: 8, channels: 3, background: 'grey' } });
  assert.is(decodeLosslessWebp(await grey.clone().webp().toBuffer(), 8, 8), undefined);
  assert.is(decodeLosslessWebp(await grey.webp({ lossless: true }).toBuffer(), 8, 9), undefined);
});

test.run();
