import { encodeTga } from '@lunapaint/tga-codec';
import { writePsdBuffer } from 'ag-psd';
import { encode as encodeBmp } from 'bmp-ts';
import fc from 'fast-check';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { AssetError } from '../../src/core/errors.ts';
import { decodeImage } from '../../src/formats/image/decode.ts';
import { readImageHeader } from '../../src/formats/image/header.ts';

const [WIDTH, HEIGHT] = [64, 32];
const CORNERS = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
];
const paint = (width, height, colorAt) =>
  Uint8Array.from(
    Array.from({ length: width * height }, (_, at) => colorAt(at % width, Math.floor(at / width))).flat(),
  );
const quarters = paint(WIDTH, HEIGHT, (x, y) => CORNERS[(x >> 5) + 2 * (y >> 4)]);
const source = () => sharp(quarters, { raw: { width: WIDTH, height: HEIGHT, channels: 4 } });
const tga = async (options) => (await encodeTga({ width: WIDTH, height: HEIGHT, data: quarters }, options)).data;
const abgr = Buffer.from(quarters).swap32();

const FILES = {
  png: () => source().png().toBuffer(),
  'png of 16 bits': () => source().toColorspace('rgb16').png().toBuffer(),
  'png with a palette': () => source().png({ palette: true }).toBuffer(),
  'png interlaced': () => source().png({ progressive: true }).toBuffer(),
  jpeg: () => source().jpeg({ quality: 100, chromaSubsampling: '4:4:4' }).toBuffer(),
  'jpeg progressive': () => source().jpeg({ quality: 100, progressive: true }).toBuffer(),
  webp: () => source().removeAlpha().webp({ quality: 100 }).toBuffer(),
  'webp lossless': () => source().webp({ lossless: true }).toBuffer(),
  gif: () => source().gif().toBuffer(),
  tiff: () => source().tiff({ compression: 'lzw' }).toBuffer(),
  tga: () => tga({ imageType: 2, bitDepth: 24 }),
  'tga of 16 bits': () => tga({ imageType: 2, bitDepth: 16 }),
  'tga run-length': () => tga({ imageType: 10, bitDepth: 32 }),
  'tga with a palette': () => tga({ imageType: 1, bitDepth: 8 }),
  bmp: () => encodeBmp({ width: WIDTH, height: HEIGHT, data: abgr, bitPP: 24 }).data,
  'bmp of 32 bits': () => encodeBmp({ width: WIDTH, height: HEIGHT, data: abgr, bitPP: 32 }).data,
  psd: () =>
    writePsdBuffer({ width: WIDTH, height: HEIGHT, imageData: { width: WIDTH, height: HEIGHT, data: quarters } }),
};

for (const [name, make] of Object.entries(FILES)) {
  test(`${name} decodes the right way up, whole and reduced`, async () => {
    const bytes = await make();
    const { format, width, height } = readImageHeader(bytes);
    assert.equal([format, width, height], [name.split(' ')[0], WIDTH, HEIGHT]);
    for (const side of [64, 32, 8]) {
      const image = await decodeImage(bytes, side);
      assert.equal([image.width, image.height], [side, side / 2]);
      const corners = [0, side - 1, side * (side / 2 - 1), (side * side) / 2 - 1];
      corners.forEach((pixel, corner) => {
        const found = [...image.pixels.subarray(pixel * 4, pixel * 4 + 4)];
        assert.ok(
          found.every((value, channel) => Math.abs(value - CORNERS[corner][channel]) < 12),
          `${side}: ${found}`,
        );
      });
    }
  });

  test(`${name} cut short is an error`, async () => {
    const bytes = await make();
    for (const length of [0, 3, 17, 30, bytes.length >> 1]) {
      const outcome = await decodeImage(bytes.subarray(0, length)).catch((error) => error);
      assert.instance(outcome, AssetError, `${length} bytes`);
    }
  });
}

test('random TGAs from another writer decode exactly', async () => {
  const picture = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 9 })).chain(([width, height]) =>
    fc.record({
      width: fc.constant(width),
      height: fc.constant(height),
      data: fc.uint8Array({ min: 254, minLength: width * height * 4, maxLength: width * height * 4 }),
    }),
  );
  const property = fc.asyncProperty(picture, fc.constantFrom(2, 10), async (image, imageType) => {
    const { data } = await encodeTga(image, { imageType, bitDepth: 32 });
    assert.equal([...(await decodeImage(data)).pixels], [...image.data]);
  });
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

test('reducing keeps the colour under clear texels out of an edge', async () => {
  const pixels = paint(6, 2, (x) => (x === 0 ? [255, 0, 0, 255] : [0, 0, 200, 0]));
  const image = await decodeImage(
    await sharp(pixels, { raw: { width: 6, height: 2, channels: 4 } })
      .png()
      .toBuffer(),
    3,
  );
  assert.equal([...image.pixels], [254, 0, 1, 128, 0, 0, 200, 0, 0, 0, 200, 0]);
});

test('a TGA whose fourth byte is unused is opaque', async () => {
  const { data } = await encodeTga(
    { width: 1, height: 1, data: Uint8Array.of(9, 8, 7, 0) },
    { imageType: 2, bitDepth: 32 },
  );
  assert.equal([...(await decodeImage(data)).pixels], [9, 8, 7, 255]);
});

test('a header that claims a huge picture is refused before decoding', async () => {
  const bytes = await FILES.png();
  bytes.writeUInt32BE(100000, 16);
  assert.is((await decodeImage(bytes).catch((error) => error)).code, 'image-too-large');
});

test('grey images and padded BMP rows decode', async () => {
  const grey = sharp(Uint8Array.of(70, 200), { raw: { width: 1, height: 1, channels: 2 } }).toColorspace('b-w');
  assert.equal([...(await decodeImage(await grey.png().toBuffer())).pixels], [70, 70, 70, 200]);
  const { data } = encodeBmp({ width: 1, height: 2, data: Buffer.of(255, 3, 2, 1, 255, 6, 5, 4), bitPP: 24 });
  assert.equal([...(await decodeImage(data)).pixels], [1, 2, 3, 255, 4, 5, 6, 255]);
});

test('a small file that claims a large picture is refused before decoding', async () => {
  const [gif, psd] = [await FILES.gif(), FILES.psd()];
  for (const at of [6, 8]) gif.writeUInt16LE(16000, at);
  for (const at of [14, 18]) psd.writeUInt32BE(4000, at);
  for (const file of [gif, psd]) assert.match((await decodeImage(file).catch((error) => error)).message, 'too short');
});

test('a flat lossless WebP of 8K, which takes a few bytes, is sound', async () => {
  // 8192 x 8192 texels, and five codes of one symbol each, which take no bits.
  const bits = [
    [0x2f, 8],
    [8191, 14],
    [8191, 14],
    [0, 7],
    ...[20, 10, 30, 255, 0].flatMap((value) => [
      [5, 3],
      [value, 8],
    ]),
  ];
  const stream = bits.reduceRight((all, [value, count]) => (all << BigInt(count)) | BigInt(value), 0n);
  const file = Buffer.concat([
    Buffer.from('RIFF\x1c\0\0\0WEBPVP8L\x10\0\0\0', 'latin1'),
    Buffer.from(stream.toString(16).padStart(32, '0'), 'hex').reverse(),
  ]);
  assert.equal([...(await decodeImage(file, 64)).pixels.subarray(0, 4)], [10, 20, 30, 255]);
});

test.run();
