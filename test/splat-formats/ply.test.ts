import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { plyOf, splatVertices } from '../../src/cli/samples/capture-formats/ply.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertAlike, assertNear, assertRefused, decoded, randomSplats } from './support.ts';

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'];
const splats = randomSplats(40, 1);

const SHAPE = { 'float scale_0': -1, 'float scale_1': -2, 'float scale_2': -3 };
const PLACE = {
  'float x': 1,
  'float y': 2,
  'float z': 3,
  'float rot_0': 1,
  'float rot_1': 0,
  'float rot_2': 0,
  'float rot_3': 0,
};
const LOOK = { 'float f_dc_0': 0, 'float f_dc_1': 0, 'float f_dc_2': 0, 'float opacity': 0 };

/** A PLY of records given as objects from property to value. */
const fileOf = (records, encoding) =>
  plyOf([{ name: 'vertex', properties: Object.keys(records[0]), records: records.map(Object.values) }], encoding);

test('every encoding and line end gives the same splats, whatever lies around the vertices', async () => {
  const camera = {
    name: 'camera',
    properties: ['double focal', 'list ushort short ids'],
    records: [
      [1.5, [1, 2, 3, 4, 5, 6]],
      [2, []],
    ],
  };
  const fixed = { name: 'version', properties: ['uchar major'], records: [[1], [2], [3]] };
  for (const encoding of ENCODINGS) {
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      for (const type of ['float', 'double']) {
        const file = plyOf([fixed, camera, splatVertices(splats, type), camera], encoding, lineEnd);
        assertAlike(await decoded(Buffer.concat([file, Buffer.from('trailing')])), valuesOf(splats), {}, encoding);
      }
    }
  }
});

test('properties of other types, and lists, may lie among those of a splat', async () => {
  for (const encoding of ENCODINGS) {
    for (const [property, value] of [
      ['uchar label', 7],
      ['list uchar float weights', [1, 2]],
    ]) {
      const vertices = splatVertices(splats);
      vertices.properties.splice(2, 0, property);
      for (const record of vertices.records) record.splice(2, 0, value);
      assertAlike(await decoded(plyOf([vertices], encoding)), valuesOf(splats), {}, encoding);
    }
  }
});

test('whole numbers of every type keep their value and sign', async () => {
  const record = {
    ...{ 'char x': -5, 'short y': -300, 'int z': -70_000, 'char scale_0': -1, 'short scale_1': -2, 'uchar scale_2': 3 },
    ...{ 'ushort rot_0': 40_000, 'uint rot_1': 30_000, 'char rot_2': 0, 'int rot_3': 0, ...LOOK },
  };
  for (const encoding of ENCODINGS) {
    const [splat] = await decoded(fileOf([record], encoding));
    assertNear([splat.position, splat.logSizes, splat.rotation], [-5, -300, -70_000, -1, -2, 3, 0.8, 0.6, 0, 0]);
  }
});

test('text longer than the window is read to a last line with no end', async () => {
  const many = randomSplats(2500, 3);
  const file = plyOf([splatVertices(many)], 'ascii');
  assert.ok(file.length > 2 ** 20);
  assertAlike(await decoded(file.subarray(0, -1)), valuesOf(many));
});

test('plain colours and alpha stand in for f_dc and opacity', async () => {
  const looks = [
    [{ 'uchar red': 255, 'uchar green': 51, 'uchar blue': 0, 'float opacity': 0 }, 0.5],
    [{ 'uchar red': 255, 'uchar green': 51, 'uchar blue': 0, 'uchar alpha': 102 }, 0.4],
    [{ 'ushort red': 65535, 'ushort green': 13107, 'ushort blue': 0, 'uchar opacity': 102 }, 0.4],
    [{ 'float r': 1, 'float g': 0.2, 'float b': 0, 'float opacity_linear': 1.5 }, 1],
    [{ 'uchar red': 255, 'uchar green': 51, 'uchar blue': 0 }, 1],
  ];
  for (const [look, opacity] of looks) {
    const [splat] = await decoded(fileOf([{ ...PLACE, ...SHAPE, ...look }]));
    assertNear([splat.color, splat.opacity], [1, 0.2, 0, opacity]);
  }
});

test("two scales make a flat splat, one a round one, and CloudCompare's names are known", async () => {
  const sizesOf = async (shape) => (await decoded(fileOf([{ ...PLACE, ...shape, ...LOOK }])))[0].logSizes;
  assert.equal(await sizesOf({ 'float scale_0': -1, 'float scale_1': -2 }), [-1, -2, -Infinity]);
  assert.equal(await sizesOf({ 'float scale_0': -1 }), [-1, -1, -1]);
  assert.equal(
    await sizesOf({ 'float scalar_scale_0': -1, 'float scal_scale_1': -2, 'float scalar_scal_scale_2': -3 }),
    [-1, -2, -3],
  );
});

test('infinite opacity and zero size are kept, and other values that are not finite are dropped and counted', async () => {
  const sound = { ...PLACE, ...SHAPE, ...LOOK };
  const changes = [
    ['opacity', Infinity],
    ['scale_1', -Infinity],
    ['x', Number.NaN],
    ['scale_0', Infinity],
    ['f_dc_2', -Infinity],
  ];
  const records = changes.map(([name, value]) => ({ ...sound, [`float ${name}`]: value }));
  const asC = fileOf(records, 'ascii').toString().replaceAll('Infinity', 'inf').replace('NaN', '-nan(ind)');
  const files = {
    ...Object.fromEntries(ENCODINGS.map((encoding) => [encoding, fileOf(records, encoding)])),
    c: asC,
    old: asC.replaceAll('inf', '1.#INF'),
  };
  const box = sandbox(files);
  const { stdout } = await box.vrkiln(
    'convert',
    ...Object.keys(files),
    '--to',
    'ply,spz,splat',
    '--out',
    'out',
    '--json',
  );
  const { assets } = JSON.parse(stdout);
  assert.is(assets.length, 5);
  for (const { input, warnings, stats } of assets) {
    assert.match(warnings.find(({ code }) => code === 'non-finite-splats').message, '3 of 5');
    assert.is(stats.written, 2);
    assert.match(box.text(`out/${input}.ply`), 'element vertex 2\n');
    for (const suffix of ['ply', 'spz', 'splat']) {
      const [opaque, flat] = await decoded(box.read(`out/${input}.${suffix}`));
      assert.is(opaque.opacity, 1);
      assert.ok(flat.logSizes[1] <= -10);
    }
  }
});

test('what is not splats is refused as what it is', async () => {
  const point = { 'float x': 0, 'float y': 0, 'float z': 0, 'uchar red': 1, 'uchar green': 2, 'uchar blue': 3 };
  await assertRefused(fileOf([point]), 'point-cloud', /Export a Gaussian splat PLY/);
  await assertRefused(fileOf([{ ...PLACE, ...SHAPE }]), 'missing-properties', /f_dc_0/);
  await assertRefused(plyOf([{ name: 'camera', properties: ['float x'], records: [[1]] }]), 'no-splats');
});

test('text that does not fit the header is refused, with its place', async () => {
  const text = fileOf(
    [
      { ...PLACE, ...SHAPE, ...LOOK },
      { ...PLACE, ...SHAPE, ...LOOK },
    ],
    'ascii',
  ).toString();
  for (const wrong of ['1 2,5 3', '1 2', '1 2 3 4', '1 two 3']) {
    await assertRefused(Buffer.from(text.replace('\n1 2 3', `\n${wrong}`)), 'bad-ply', /at byte \d+/);
  }
  await assertRefused(Buffer.from(text.replace('vertex 2', 'vertex 3')), 'truncated');
  await assertRefused(Buffer.from(text.replace('vertex 2', 'vertex 999999999999')), 'truncated');
});

test.run();
