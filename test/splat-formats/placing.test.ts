import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadSplats } from '../../bench/splats/differences.ts';
import { encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { ball, ground, inspected, plyOf } from './shapes.ts';
import { assertAlike, assertMapped, assertNear, decoded, loaded, randomSplats } from './support.ts';

const yard = [...ground(4000, 2), ...ball(2500, 0.6, {}, [0.3, 0.6, 0])];
/** Turned about x, by a script that knows nothing of us. The splats are round or level, so half a turn leaves their shape. */
const upsideDown = (rows) => rows.map((row) => row.with(1, -row[1]).with(2, -row[2]));

async function saved(input, ...settings) {
  const box = sandbox(typeof input === 'string' ? {} : { capture: input });
  const path = typeof input === 'string' ? input : 'capture';
  const { stdout } = await box.vrkiln(
    'convert',
    path,
    '--to',
    'ply',
    '--out',
    'out',
    '--json',
    ...settings.flatMap((each) => ['--set', each]),
  );
  return box.path(`out/${JSON.parse(stdout).assets[0].outputs[0].path}`);
}

test('a floor tells which way is up, and a turn is reported', async () => {
  const [upright, turned] = [await plyOf(yard), await plyOf(upsideDown(yard))];
  assert.equal([(await inspected(upright)).up, (await inspected(upright)).warnings], ['-y', []]);
  assert.equal([(await inspected(turned)).up, (await inspected(turned)).warnings], ['y', ['stood-upright']]);
  assertAlike(await loaded(turned), await loaded(turned, { up: 'y' }));
  const spz = await encodeSplats({ rows: Float32Array.from(upsideDown(yard).flat()), shDegree: 0 }, 'spz');
  assert.is((await inspected(spz)).up, '-y');
});

test('an unclear capture, and a job with numbers of its own, keep the convention', async () => {
  for (const rows of [
    ball(3000, 1),
    ground(3000, 1),
    ground(3000, 1).map((row) => row.with(1, 0)),
    upsideDown(yard).slice(3900, 4200),
  ]) {
    assert.is((await inspected(await plyOf(rows))).up, '-y');
  }
  const turned = await plyOf(upsideDown(yard));
  for (const options of [{ rotate: [0, 9, 0] }, { translate: [1, 0, 0] }, { crop: { radius: 9 } }]) {
    assert.is((await inspected(turned, options)).up, '-y');
    assert.is((await inspected(turned, { ...options, up: 'auto' })).up, 'y');
  }
});

withShared(test)('corpus captures are left upright, and stood up when they were saved upside down', async () => {
  for (const name of [
    'guitar.compressed.ply',
    'lastchance.splat',
    'brush-leica.ply',
    'brush-yashica.ply',
    'scaniverse-leica.spz',
  ]) {
    const path = shared(`corpus/splats/${name}`);
    assert.equal((await inspected(path)).warnings, [], name);
    assert.is((await inspected(await saved(path, 'rotate=[180,0,0]'))).up, 'y', name);
  }
});

test('place levels a floor, and stands the subject on the origin at the height asked for', async () => {
  const tilted = await saved(
    await plyOf([...yard, ...ball(20, 30, { size: 1 })]),
    'rotate=[7,40,-7]',
    'translate=[5,2,-3]',
  );
  const placed = await loadSplats(tilted, { place: true });
  const heights = placed.slice(0, 4000).map(({ position }) => -position[1]);
  assertNear([Math.min(...heights), Math.max(...heights)], [0, 0.01], 0.01);
  const { min, max } = (await inspected(tilted, { place: true, height: 1.8 })).subjectBounds;
  assertNear([min[0] + max[0], min[2] + max[2], min[1], max[1]], [0, 0, 0, 1.8], 0.02);
});

test('a thing with no floor is not tilted, and height alone scales about the origin', async () => {
  const file = await plyOf(ball(1000, 1, {}, [3, 5, 0]));
  const [before, placed] = [await decoded(file), await loaded(file, { place: true })];
  const shift = placed[0].position.map((value, axis) => value - before[0].position[axis]);
  assertNear(shift, [-3, 4, 0], 0.01);
  assertMapped(placed, before, (point) => point.map((value, axis) => value + shift[axis]));
  assertNear((await inspected(file, { height: 4 })).subjectBounds.min, [4, 8, -2], 0.05);
});

test('mirror mirrors places, shapes and harmonics', async () => {
  const file = await encodeSplats(randomSplats(20, 3), 'ply');
  for (const [axis, mirror] of ['x', 'y', 'z'].entries()) {
    assertMapped(await loaded(file, { mirror }), await decoded(file), (point) => point.with(axis, -point[axis]));
  }
});

test('subjectBounds leaves out floaters and a sky, in a sample of any format, after the options', async () => {
  const rows = [
    ...ball(40_000, 1),
    ...ball(300, (share) => 9 + 20 * share, { size: 1 }),
    ...ball(5000, 240, { size: 8 }),
  ];
  for (const format of ['ply', 'splat', 'spz']) {
    const file = await encodeSplats({ rows: Float32Array.from(rows.flat()), shDegree: 0 }, format);
    const { min, max } = (await inspected(file, { translate: [0, 2, 0] })).subjectBounds;
    assertNear([min, max], [-1, 1, -1, 1, 3, 1], 0.01);
  }
});

test.run();
