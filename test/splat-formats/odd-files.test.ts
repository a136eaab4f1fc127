import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CAPTURE_FORMATS } from '../../src/cli/samples/capture-formats/index.ts';
import { decodeSplats, encodeSplats } from '../../src/library/splats.ts';
import { inspected } from './shapes.ts';
import { assertNear, assertRefused, decoded, loaded, randomSplats } from './support.ts';

const NAMES = 'x y z scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 f_dc_0 f_dc_1 f_dc_2 opacity'.split(' ');
const ARRAYS = { ushort: Uint16Array, float16: Uint16Array, float: Float32Array, double: Float64Array };

function plyWith(type, rows, { names = NAMES, encoding = 'binary_little_endian' } = {}) {
  const properties = names.map((name) => `property ${type} ${name}\n`).join('');
  const header = `ply\nformat ${encoding} 1.0\nelement vertex ${rows.length}\n${properties}end_header\n`;
  const body =
    encoding === 'ascii' ? rows.map((row) => `${row.join(' ')}\n`).join('') : ARRAYS[type].from(rows.flat()).buffer;
  return Buffer.concat([Buffer.from(header), Buffer.from(body)]);
}

test('ushort and float16 properties hold half floats', async () => {
  const [one, minusTwo, half] = [0x3c00, 0xc000, 0x3800];
  const row = [one, minusTwo, half, minusTwo, minusTwo, one, 0, one, 0, 0, half, 0, minusTwo, minusTwo];
  for (const file of [
    plyWith('ushort', [row]),
    plyWith('float16', [row]),
    plyWith('ushort', [row], { encoding: 'ascii' }),
  ]) {
    assert.equal([...(await decodeSplats(file)).rows], [1, -2, 0.5, -2, -2, 1, 0, 1, 0, 0, 0.5, 0, -2, -2]);
  }
});

test("Mip-Splatting's filter widens a splat and fades it", async () => {
  const row = [1, 2, 3, ...[0.3, 0.4, 1.2].map(Math.log), 1, 0, 0, 0, 0, 0, 0, 0];
  const file = plyWith(
    'float',
    [
      [...row, 0.5],
      [...row, 0],
    ],
    { names: [...NAMES, 'filter_3D'] },
  );
  const [filtered, plain] = await decoded(file);
  const sizes = [Math.sqrt(0.34), Math.sqrt(0.41), 1.3];
  assertNear(
    [filtered.logSizes, filtered.opacity],
    [sizes.map(Math.log), (0.5 * 0.144) / (sizes[0] * sizes[1] * sizes[2])],
  );
  assertNear([plain.logSizes, plain.opacity], [row.slice(3, 6), 0.5]);
});

test('far positions with more digits than a float stay exact until they are moved', async () => {
  const offsets = [
    [0.1234, -0.5678, 0.001],
    [-0.9, 0.0625, 0.7777],
  ];
  const rows = offsets.map(([x, y, z]) => [500_000 + x, 4_000_000 + y, 100 + z, -3, -3, -3, 1, 0, 0, 0, 0, 0, 0, 3]);
  for (const file of [plyWith('double', rows), plyWith('double', rows, { encoding: 'ascii' })]) {
    const translate = [-500_000, 4_000_000, 100];
    assertNear(
      (await loaded(file, { translate })).map(({ position }) => position),
      offsets,
    );
    const [first, second] = await loaded(file, { place: true });
    assertNear(
      first.position.map((value, axis) => value - second.position[axis]),
      [1.0234, -0.6303, -0.7767],
    );
    assertNear((await decoded(file))[0].position, rows[0].slice(0, 3), 0.125);
    assert.equal(
      [(await inspected(file)).warnings, (await inspected(file, { translate })).warnings],
      [['coarse-positions'], []],
    );
  }
});

test('a file of full size that is partly zeros, as an unfinished copy leaves it, is refused', async () => {
  for (const splats of [randomSplats(3000, 0), randomSplats(3000, 3)]) {
    const ours = ['ply', 'compressed-ply', 'splat'].map((format) => encodeSplats(splats, format));
    for (const file of await Promise.all([...ours, CAPTURE_FORMATS['glb-splats'](splats)])) {
      for (const share of [0.5, 0.85]) {
        await assertRefused(Buffer.from(file).fill(0, Math.floor(file.length * share)), 'unfinished-copy', /zeros/);
      }
    }
  }
  const file = await encodeSplats(randomSplats(3000, 3), 'ply');
  await assertRefused(file.fill(0, file.length >> 2, file.length >> 1), 'unfinished-copy');
  await assertRefused((await encodeSplats(randomSplats(100, 0), 'splat')).fill(0, 1600), 'unfinished-copy');
});

test('harmonics that are all zero are no unfinished copy', async () => {
  const splats = randomSplats(3000, 3);
  for (let row = 0; row < 3000; row++) splats.rows.fill(0, 59 * row + 14, 59 * row + 59);
  for (const file of [
    await CAPTURE_FORMATS['glb-splats'](splats),
    await encodeSplats(splats, 'compressed-ply'),
    await encodeSplats(splats, 'ply'),
  ]) {
    assert.is((await decoded(file)).length, 3000);
  }
});

test('a .splat that starts with a brace is not taken for JSON', async () => {
  const file = await encodeSplats(randomSplats(30, 0), 'splat');
  assert.is((await decoded(file.fill('{', 0, 1))).length, 30);
});

test.run();
