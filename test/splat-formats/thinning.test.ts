import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeSplats } from '../../src/library/splats.ts';
import { ball, inspected, plyOf, splatAt } from './shapes.ts';
import { assertAlike, assertNear, axesOf, decoded, dot, loaded, randomSplats, spreadAlong } from './support.ts';

const fileOf = (rows, shDegree) => encodeSplats({ rows: Float32Array.from(rows.flat()), shDegree }, 'ply');
const rangeOf = ({ position }) => Math.hypot(...position);

test('two splats become one with their mean place, spread, colour and harmonics', async () => {
  const { rows } = randomSplats(2, 1);
  const pair = [0, 1].map((index) => [...rows.subarray(23 * index, 23 * index + 23)]);
  for (const [index, row] of pair.entries()) {
    row.splice(0, 6, 0.1 * index, -0.05 * index, 0.2 * index, -1, -1.5, -2.5);
    row[13] = -2;
  }
  const file = await fileOf(pair, 1);
  const [[first, second], [merged]] = [await decoded(file), await loaded(file, { maxSplats: 1 })];
  for (const name of ['position', 'color', 'harmonics']) {
    assertNear(
      merged[name],
      first[name].map((value, index) => (value + second[name][index]) / 2),
    );
  }
  for (const direction of [
    [1, 0, 0],
    [0, 0.6, 0.8],
    [2 / 7, 3 / 7, -6 / 7],
    [-4 / 9, 7 / 9, 4 / 9],
  ]) {
    const variance = (spreadAlong(first, direction) ** 2 + spreadAlong(second, direction) ** 2) / 2;
    assertNear(spreadAlong(merged, direction), Math.sqrt(variance + (dot(second.position, direction) / 2) ** 2), 1e-4);
  }
  assert.ok(merged.opacity > first.opacity && merged.opacity < 2 * first.opacity);
});

test('a thinned surface has no holes, and keeps its colours apart', async () => {
  const tile = (index) =>
    splatAt([index % 64, 0, index >> 6], { size: 0.7, thickness: 0.05, grey: index % 64 < 32 ? 0 : 1 });
  const thinned = await loaded(await plyOf(Array.from({ length: 4096 }, (_, index) => tile(index))), {
    maxSplats: 400,
  });
  assert.is(thinned.length, 400);
  assert.ok(thinned.every(({ color: [red] }) => Math.abs(red - Math.round(red)) < 0.01));
  for (let x = 2; x < 62; x += 3) {
    for (let z = 2; z < 62; z += 3) {
      const clear = thinned.reduce((light, splat) => {
        const offset = [x - splat.position[0], 0, -z - splat.position[2]];
        const steps = axesOf(splat.rotation).map((axis, index) => dot(axis, offset) / Math.exp(splat.logSizes[index]));
        return light * (1 - splat.opacity * Math.exp(-dot(steps, steps) / 2));
      }, 1);
      assert.ok(clear < 0.5, `${clear} of the light gets through at ${x}, ${z}`);
    }
  }
});

test('splats are spent on the subject, not on floaters, and a sky is merged and not dropped', async () => {
  const blobs = ball(20, (share) => 16 + 14 * share, { size: 1 });
  const thinned = await loaded(await plyOf([...blobs, ...ball(1480, 1)]), { maxSplats: 100 });
  assert.equal([thinned.length, thinned.filter((splat) => rangeOf(splat) < 1.01).length], [100, 100]);
  const outdoors = await loaded(await plyOf([...ball(2000, 200, { size: 12 }), ...ball(6000, 1)]), { maxSplats: 2000 });
  const sky = outdoors.filter((splat) => rangeOf(splat) > 150);
  assert.ok(sky.length > 100 && sky.length < 1000, `${sky.length}`);
});

test('faint and broken splats take no place, and the broken are still counted', async () => {
  const rows = [...ball(50, 1), ...ball(60, 1, { opacity: 0.1 }), splatAt([Number.NaN, 0, 0])];
  const file = await plyOf(rows.slice(0, -1));
  assertAlike(await loaded(file, { maxSplats: 50, minOpacity: 0.5 }), await decoded(await plyOf(rows.slice(0, 50))));
  file.writeFloatLE(Number.NaN, file.length - 4);
  const { splats, warnings } = await inspected(file, { maxSplats: 9 });
  assert.equal([splats, warnings], [110, ['non-finite-splats']]);
});

test('any capture thins to exactly the count asked for, in finite values', async () => {
  const value = fc.oneof(
    fc.constantFrom(0, 1, -30, 30, 1e15, -1e15, 1e-30),
    fc.float({ min: -4, max: 4, noNaN: true }),
  );
  const rows = fc.array(fc.array(value, { minLength: 14, maxLength: 14 }), { minLength: 2, maxLength: 40 });
  const property = fc.asyncProperty(rows, fc.nat(), async (list, wanted) => {
    const maxSplats = 1 + (wanted % (list.length - 1));
    const file = await fileOf(
      list.map((row) => row.with(0, row[0] + 2)),
      0,
    );
    assert.is((await loaded(file, { maxSplats })).length, maxSplats);
  });
  await fc.assert(property, { seed: 3, numRuns: 60 });
});

test.run();
