import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { splatAttributes, splatGlbOf } from '../../src/cli/samples/capture-formats/gltf.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertAlike, assertMapped, assertNear, decoded, loaded, randomSplats } from './support.ts';

const splats = randomSplats(30, 3);
const before = valuesOf(splats);
const ply = await encodeSplats(splats, 'ply');

/** Between a PLY's axes and the options'. */
const upright = ([x, y, z]) => [x, -y, -z];

function turnedAbout(axis, degrees, point) {
  const [cosine, sine] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  const [first, second] = [point[(axis + 1) % 3], point[(axis + 2) % 3]];
  return point
    .with((axis + 1) % 3, cosine * first - sine * second)
    .with((axis + 2) % 3, sine * first + cosine * second);
}

test('scale, rotate and translate act in that order, in upright axes, on shapes and harmonics too', async () => {
  const three = (most) => fc.array(fc.integer({ min: -most, max: most }), { minLength: 3, maxLength: 3 });
  const property = fc.asyncProperty(
    three(360),
    three(5),
    fc.constantFrom(0.25, 1, 3),
    fc.nat(3),
    async (rotate, translate, scale, shDegree) => {
      const some = randomSplats(5, shDegree);
      assertMapped(
        await loaded(await encodeSplats(some, 'ply'), { rotate, translate, scale }),
        valuesOf(some),
        (point) => {
          const scaled = upright(point).map((value) => scale * value);
          const turned = rotate.reduce((sofar, degrees, axis) => turnedAbout(axis, degrees, sofar), scaled);
          return upright(turned.map((value, axis) => value + translate[axis]));
        },
      );
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 25, examples: [[[180, 0, 0], [0, 0, 0], 1, 3]] });
});

test("Nerfstudio's z-up comment stands a PLY upright, unless up is given", async () => {
  const saying = (comment) =>
    Buffer.from(ply.toString('latin1').replace('element', `comment ${comment}\nelement`), 'latin1');
  const nerfstudio = saying('Vertical Axis: z');
  assertMapped(await loaded(nerfstudio, {}), before, ([x, y, z]) => [x, -z, y]);
  assertAlike(await decoded(nerfstudio), await loaded(nerfstudio, { up: 'z' }));
  assertAlike(await loaded(nerfstudio, { up: '-y' }), before);
  assertAlike(await loaded(saying('Vertical axis: y'), {}), before);
});

test("up brings the file's own axis to the top, and never mirrors", async () => {
  const maps = {
    '-y': (point) => point,
    y: ([x, y, z]) => [x, -y, -z],
    '+y': ([x, y, z]) => [x, -y, -z],
    z: ([x, y, z]) => [x, -z, y],
    '-z': ([x, y, z]) => [x, z, -y],
    x: ([x, y, z]) => [y, -x, z],
    '-x': ([x, y, z]) => [-y, x, z],
  };
  const glb = splatGlbOf(splatAttributes(splats), (json) => delete json.nodes[0].rotation);
  for (const [up, map] of Object.entries(maps)) {
    assertMapped(await loaded(ply, { up }), before, map);
    assertMapped(await loaded(glb, { up }), before, /^\+?y/.test(up) ? ([x, y, z]) => [-x, -y, z] : map);
  }
  const spz = await encodeSplats(splats, 'spz');
  assertAlike(await loaded(spz, { up: 'y' }), await decoded(spz));
  assertMapped(await loaded(spz, { up: '-y' }), await decoded(spz), upright);
});

test('crop keeps a box or a sphere of the result', async () => {
  const moved = await loaded(ply, { translate: [0, 1, 0] });
  const crops = [
    [{ min: [-1, 1, -2], max: [2, 3, 1] }, ([x, y, z]) => x >= -1 && y >= 1 && z <= 1],
    [{ center: [1, 2, 1], radius: 2 }, ([x, y, z]) => Math.hypot(x - 1, y - 2, z - 1) <= 2],
    [{ min: [0, -9, -9], radius: 2.5 }, (point) => point[0] >= 0 && Math.hypot(...point) <= 2.5],
    [{ radius: 2 }, (point) => Math.hypot(...point) <= 2],
  ];
  for (const [crop, holds] of crops) {
    const expected = moved.filter(({ position }) => holds(upright(position)));
    assert.ok(expected.length > 2 && expected.length < 20);
    assertAlike(await loaded(ply, { translate: [0, 1, 0], crop }), expected);
  }
});

test('shDegree drops the higher bands of each channel, and adds none', async () => {
  for (const file of [ply, await encodeSplats(splats, 'spz')]) {
    const whole = await decoded(file);
    for (const [shDegree, kept] of [0, 3, 8, 15].entries()) {
      const lowered = await loaded(file, { shDegree, scale: 2 });
      assertNear(
        lowered.map(({ harmonics }) => harmonics),
        whole.map(({ harmonics }) => harmonics.filter((_, index) => index % 15 < kept)),
      );
    }
  }
  const [flat] = await loaded(await encodeSplats(randomSplats(1, 0), 'ply'), { shDegree: 2 });
  assert.equal(flat.harmonics, []);
});

test('each output has its own minOpacity, and fills maxSplats', async () => {
  const box = sandbox({
    'a.ply': ply,
    'job.yaml': `jobs:
      whole: { splats: a.ply, outputs: [ply, spz, splat, slapsplat] }
      thinned: { splats: a.ply, maxSplats: 12, outputs: [ply, slapsplat] }
      empty: { splats: a.ply, crop: { center: [9, 9, 9], radius: 1 }, outputs: [ply] }`,
  });
  const { assets } = JSON.parse((await box.vrkiln('run', 'job.yaml', '--json')).stdout);
  const { whole, thinned, empty } = Object.fromEntries(assets.map((asset) => [asset.job, asset]));
  assert.equal([whole.stats.written, whole.stats.kept], [30, before.filter(({ opacity }) => opacity >= 0.3).length]);
  assert.equal([thinned.stats.splats, thinned.stats.written, thinned.stats.kept], [30, 12, 12]);
  assert.is(empty.error.code, 'no-splats');
  assert.match(empty.error.message, /crop keeps no splat.*lies from \[-1\.\d+, /);
  assert.is(whole.stats.uprightBounds.max[1], -whole.stats.bounds.min[1]);
});

test.run();
