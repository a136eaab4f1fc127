import fc from 'fast-check';
import { unzipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { decodeSplats, encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertAlike, assertNear, decoded, randomSplats, spreadAlong } from './support.ts';

const distance = (first, second) => Math.hypot(...first.map((value, index) => value - second[index]));

/** These formats reorder splats, and may name a splat's axes otherwise. */
function assertSameSplats(found, wanted, limits) {
  assert.is(found.length, wanted.length);
  for (const splat of wanted) {
    const twin = found.find(({ position }) => distance(position, splat.position) < limits.position);
    assertNear([twin.color, twin.opacity], [splat.color, splat.opacity], 0.01);
    if (limits.harmonics) assertNear(twin.harmonics, splat.harmonics, limits.harmonics);
    for (const direction of [
      [0.6, 0, 0.8],
      [2 / 7, 3 / 7, -6 / 7],
      [0, 1, 0],
    ]) {
      assertNear(
        spreadAlong(twin, direction),
        spreadAlong(splat, direction),
        0.05 * Math.exp(Math.max(...splat.logSizes)),
      );
    }
  }
}

for (const [format, limits] of [
  ['compressed-ply', { position: 0.003, harmonics: 0.02 }],
  ['sog', { position: 2e-4 }],
]) {
  test(`${format} gives back the splats that went in`, () => {
    const counts = fc.oneof(fc.integer({ min: 1, max: 700 }), fc.constantFrom(1, 256, 257));
    const property = fc.asyncProperty(
      counts,
      fc.integer({ min: 0, max: 3 }),
      fc.nat(999),
      async (count, shDegree, seed) => {
        const splats = randomSplats(count, shDegree, seed + 1);
        const file = await encodeSplats(splats, format);
        assert.is((await decodeSplats(file)).shDegree, shDegree);
        assertSameSplats(await decoded(file), valuesOf(splats), limits);
      },
    );
    return fc.assert(property, { seed: 5, numRuns: 10 });
  });
}

test("a SOG's palette has one entry for each set of harmonics, where there are few", async () => {
  const splats = randomSplats(600, 2);
  for (let row = 40; row < 600; row++)
    splats.rows.copyWithin(38 * row + 14, 38 * (row % 40) + 14, 38 * (row % 40) + 38);
  const file = await encodeSplats(splats, 'sog');
  assertSameSplats(await decoded(file), valuesOf(splats), { position: 2e-4, harmonics: 0.01 });
  const { version, shN } = JSON.parse(Buffer.from(unzipSync(file)['meta.json']).toString());
  assert.equal([version, shN.count, shN.bands, shN.codebook.length], [2, 40, 2, 256]);
});

test('a compressed PLY loses nothing more when it is written again', async () => {
  const once = await encodeSplats(randomSplats(9000, 0), 'compressed-ply');
  assertAlike(await decoded(await encodeSplats(await decodeSplats(once), 'compressed-ply')), await decoded(once), {
    rotation: 0.3,
  });
});

test('SPZ 4 holds what SPZ 3 does', async () => {
  for (const shDegree of [0, 3]) {
    const splats = randomSplats(50, shDegree);
    const file = await encodeSplats(splats, 'spz-4');
    assert.equal([file.toString('latin1', 0, 4), file[4]], ['NGSP', 4]);
    assert.equal(await decodeSplats(file), await decodeSplats(await encodeSplats(splats, 'spz')));
  }
});

test('the antialiased mode passes through every format that can say it', async () => {
  const plain = (await encodeSplats(randomSplats(9, 1), 'ply')).toString('latin1');
  const commented = (comment) => Buffer.from(plain.replace('element', `comment ${comment}\nelement`), 'latin1');
  const box = sandbox({ a: commented('postshot.anti_aliasing=1'), b: commented('SplatRenderMode: default') });
  assert.is(
    (await decodeSplats(await encodeSplats(await decodeSplats(commented('SplatRenderMode: mip')), 'spz'))).antialiased,
    true,
  );
  const steps = [
    ['spz', '.spz', 'spz.version=4'],
    ['sog', '.sog', 'maxSplats=5'],
    ['ply', '.compressed.ply', 'ply.compressed=true'],
    ['ply', '.ply', 'scale=2'],
  ];
  let suffixes = '';
  for (const [output, suffix, setting] of steps) {
    await box.vrkiln('convert', `a${suffixes}`, `b${suffixes}`, '--to', output, '--set', setting, '--out', '.');
    suffixes += suffix;
  }
  assert.match(box.read(`a${suffixes}`).toString(), '\ncomment SplatRenderMode: mip\n');
  assert.not.match(box.read(`b${suffixes}`).toString(), 'comment');
});

test.run();
