import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { splatAttributes, splatGlbOf } from '../../src/cli/samples/capture-formats/gltf.ts';
import { CAPTURE_FORMATS } from '../../src/cli/samples/capture-formats/index.ts';
import { ksplatOf } from '../../src/cli/samples/capture-formats/ksplat.ts';
import { compressedPlyOf } from '../../src/cli/samples/capture-formats/ply.ts';
import { sogOf } from '../../src/cli/samples/capture-formats/sog.ts';
import { spzVersion4Of } from '../../src/cli/samples/capture-formats/spz.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { AssetError } from '../../src/core/errors.ts';
import { decodeSplats, encodeSplats } from '../../src/library/splats.ts';
import { assertAlike, assertRefused, decoded, randomSplats } from './support.ts';

// Each limit is half a step of the format.
const BYTES = { color: 0.002, opacity: 0.002 };
const SPZ = { position: 1.3e-4, sizes: 0.032, rotation: 0.3, color: 0.0037, opacity: 0.002, harmonics: 0.063 };
const COMPRESSED = { ...BYTES, position: 0.002, sizes: 0.0025, rotation: 0.3, harmonics: 0.016 };
const HALVES = { ...BYTES, position: 7e-5, sizes: 5e-4, rotation: 0.1 };
const SOG = { position: 6e-5, sizes: 0.028, rotation: 1.3, color: 0.0023, opacity: 0.008, harmonics: 0.004 };

const FORMATS = {
  ply: [(splats) => encodeSplats(splats, 'ply'), {}],
  splat: [(splats) => encodeSplats(splats, 'splat'), { ...BYTES, rotation: 1.1 }],
  'spz 3': [(splats) => encodeSplats(splats, 'spz'), SPZ],
  'spz 3 out of its gzip': [async (splats) => gunzipSync(await encodeSplats(splats, 'spz')), SPZ],
  'spz 4': [spzVersion4Of, SPZ],
  'compressed ply': [(splats) => compressedPlyOf(splats), COMPRESSED],
  'compressed ply with no colour ranges': [(splats) => compressedPlyOf(splats, false), COMPRESSED],
  'ksplat 0': [(splats) => ksplatOf(splats, 0), BYTES],
  'ksplat 1': [(splats) => ksplatOf(splats, 1), { ...HALVES, harmonics: 3e-4 }],
  'ksplat 2': [(splats) => ksplatOf(splats, 2), { ...HALVES, harmonics: 0.006 }],
  'sog 1': [(splats) => sogOf(splats, 1), SOG],
  'sog 2': [(splats) => sogOf(splats, 2), SOG],
  'sog 3': [(splats) => sogOf(splats, 3), SOG],
  glb: [(splats) => splatGlbOf(splatAttributes(splats)), {}],
};

for (const [name, [encode, limits]] of Object.entries(FORMATS)) {
  test(`${name} gives the splats back, within its steps`, async () => {
    const count = fc.oneof(fc.integer({ min: 1, max: 9 }), fc.constantFrom(256, 257));
    const property = fc.asyncProperty(count, fc.nat(3), fc.nat(), async (count, shDegree, seed) => {
      const splats = randomSplats(count, shDegree, seed);
      const back = await decodeSplats(await encode(splats));
      assert.is(back.shDegree, name === 'splat' ? 0 : shDegree);
      assertAlike(valuesOf(back), valuesOf(splats), limits);
    });
    await fc.assert(property, { seed: 6, numRuns: 8, examples: [[1100, 3, 1]] });
  });
}

test('captures of many chunks are written whole, and the same each time', async () => {
  const splats = randomSplats(20_000, 3);
  for (const [format, name] of [
    ['ply', 'ply'],
    ['spz', 'spz 3'],
    ['splat', 'splat'],
  ]) {
    const file = await encodeSplats(splats, format);
    assertAlike(await decoded(file), valuesOf(splats), FORMATS[name][1], format);
    assert.ok(file.equals(await encodeSplats(splats, format)));
  }
});

test('a cut or mutated file of any format gives splats or a clear error', async () => {
  const random = seededRandom(3);
  for (const [format, encode] of Object.entries(CAPTURE_FORMATS)) {
    const whole = Buffer.from(await encode(randomSplats(20, 1)));
    await assertRefused(whole.subarray(0, whole.length - 70), format === 'sog' ? 'bad-zip' : 'truncated');
    for (let round = 0; round < 60; round++) {
      const bytes = Buffer.from(whole);
      for (let change = 0; change <= round % 4; change++)
        bytes[Math.floor(random() ** 2 * bytes.length)] = 256 * random();
      await decodeSplats(bytes).catch((error) => assert.instance(error, AssetError, `${format}: ${error.stack}`));
    }
  }
});

test('what is no capture is not taken for a .splat', async () => {
  const random = seededRandom(1);
  const text = Buffer.from('0.25 1.5 0.75 Some words, and numbers.\n'.repeat(32));
  for (const bytes of [text, Buffer.alloc(640), Uint8Array.from({ length: 640 }, () => 256 * random())]) {
    await assertRefused(bytes, 'unknown-format');
  }
  await assertRefused(Buffer.from('version https://git-lfs.github.com/spec/v1\n'), 'lfs-pointer');
});

test.run();
