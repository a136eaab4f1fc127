import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { mipmapsOf } from '../../src/kernels/image.ts';
import { packParcel, unpackParcel } from '../../src/render/parcel.ts';
import { assertNear } from './support.ts';

const roundTrip = (value) => unpackParcel(packParcel(value).buffer);

test('a parcel keeps JSON values and typed arrays', () => {
  const member = fc.oneof(
    fc.uint8Array(),
    fc.uint32Array(),
    fc.float32Array({ noNaN: true }),
    fc.string(),
    fc.integer(),
  );
  const property = fc.property(fc.array(member), member, (list, only) => {
    assert.equal(roundTrip({ list, nested: { only } }), { list, nested: { only } });
  });
  fc.assert(property, { seed: 5 });
});

test('a parcel holds a shared array once, and only the viewed part of a buffer', () => {
  const pixels = Buffer.alloc(1_000_000, 7).subarray(3, 1003);
  assert.ok(packParcel([pixels, { pixels }]).length < 1200);
  const [first, { pixels: second }] = roundTrip([pixels, { pixels }]);
  assert.is(first, second);
  assert.equal(first, new Uint8Array(pixels));
});

test('mipmaps of any size run down to one pixel, and keep a flat colour', () => {
  const side = fc.integer({ min: 1, max: 70 });
  const property = fc.property(side, side, fc.constantFrom(255, 90), (width, height, alpha) => {
    const color = [200, 31, 7, alpha];
    const pixels = Uint8Array.from({ length: width * height * 4 }, (_, at) => color[at % 4]);
    let texels = 0;
    for (let level = 1; Math.max(width, height) >> level > 0; level++) {
      texels += Math.max(1, width >> level) * Math.max(1, height >> level);
    }
    assert.equal(mipmapsOf({ width, height, pixels }), pixels.subarray(0, texels * 4));
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test('a mipmap averages four texels, and the colour under clear ones does not bleed', () => {
  const opaque = Uint8Array.from({ length: 8 * 2 * 4 }, (_, at) => (at % 4 === 3 ? 255 : at * 4));
  assertNear(
    [...mipmapsOf({ width: 8, height: 2, pixels: opaque }).subarray(0, 8)],
    [72, 76, 80, 255, 104, 108, 112, 255],
    0,
  );
  const fringe = Uint8Array.from({ length: 8 * 2 * 4 }, (_, at) => [255, 0, 0, 255, 0, 255, 0, 0][at % 8]);
  assertNear([...mipmapsOf({ width: 8, height: 2, pixels: fringe }).subarray(0, 4)], [255, 0, 0, 128], 1);
});

test.run();
