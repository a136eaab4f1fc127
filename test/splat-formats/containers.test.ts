import { gunzipSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadSplats } from '../../bench/splats/differences.ts';
import { sogFilesOf } from '../../src/cli/samples/capture-formats/sog.ts';
import { spzVersion4Of } from '../../src/cli/samples/capture-formats/spz.ts';
import { valuesOf } from '../../src/cli/samples/capture-formats/values.ts';
import { encodeSplats } from '../../src/library/splats.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertAlike, assertMapped, assertNear, assertRefused, decoded, loaded, randomSplats } from './support.ts';

const splats = randomSplats(30, 2);

const spzHeader = (version, count, shDegree = 0) =>
  Buffer.from([...Buffer.from('NGSP'), ...new Uint8Array(Uint32Array.of(version, count).buffer), shDegree, 12, 1, 0]);

test('SPZ 2 is read by its specification: y up, z back', async () => {
  const position = [0, 0x10, 0, 0, 0x20, 0, 0, 0xd0, 0xff];
  const harmonics = [192, 128, 128, 128, 192, 128, 128, 128, 192];
  const body = [...position, 51, 255, 128, 0, 160, 144, 128, 128, 204, 128, ...harmonics];
  const [splat] = await decoded(gzipSync(Buffer.concat([spzHeader(2, 1, 1), Buffer.from(body)])));
  assertNear([splat.position, splat.opacity, splat.logSizes], [1, -2, 3, 0.2, 0, -1, -2]);
  assertNear([splat.bandZero, splat.rotation], [10 / 3, 0, -10 / 3, 0.8, 0, -0.6, 0], 0.02);
  assertNear(splat.harmonics, [-0.5, 0, 0, 0, -0.5, 0, 0, 0, 0.5]);
});

test('an SPZ that declares its axes is turned, or mirrored, by them', async () => {
  const stored = await loaded(await spzVersion4Of(splats), { up: '-y' });
  const systems = {
    6: (point) => point,
    7: ([x, y, z]) => [-x, -y, z],
    8: ([x, y, z]) => [x, -y, z],
    12: ([x, y, z]) => [x, -z, y],
  };
  for (const [system, map] of Object.entries(systems)) {
    assertMapped(await decoded(await spzVersion4Of(splats, Number(system))), stored, map);
  }
});

test('SPZ output fits its steps to the capture, and keeps the antialiasing flag', async () => {
  const flagged = gunzipSync(await encodeSplats(splats, 'spz'));
  flagged[14] = 1;
  const jobs = Object.entries({ tiny: 0.001, usual: 1, far: 5000, beyond: 1e8 });
  const box = sandbox({
    'a.spz': gzipSync(flagged),
    'job.yaml': `jobs:\n${jobs.map(([job, scale]) => `  ${job}: { splats: a.spz, scale: ${scale}, outputs: [spz] }\n`).join('')}`,
  });
  const { assets } = JSON.parse((await box.vrkiln('run', 'job.yaml', '--json')).stdout);
  const codes = assets.map(({ job, error, warnings }) => [job, (error ?? warnings[0])?.code ?? null]);
  assert.equal(Object.fromEntries(codes), { tiny: null, usual: null, far: 'coarse-positions', beyond: 'out-of-range' });
  assert.equal([...gunzipSync(box.read('out/usual/a.spz.spz')).subarray(12, 15)], [2, 12, 1]);
  for (const [job, scale] of jobs.slice(0, 3)) {
    const positions = (await decoded(box.read(`out/${job}/a.spz.spz`))).map(({ position }) =>
      position.map((value) => value / scale),
    );
    assertNear(
      positions,
      valuesOf(splats).map(({ position }) => position),
      0.001,
    );
  }
});

test('an SPZ is unpacked only as far as its header and its size allow', async () => {
  await assertRefused(gzipSync(spzHeader(3, 1e9)), 'truncated');
  await assertRefused(Buffer.concat([gzipSync(spzHeader(3, 1e8)), Buffer.alloc(2e6)]), 'too-large');
  await assertRefused(
    gzipSync(Buffer.concat([spzHeader(3, 1), Buffer.alloc(2 ** 22)])),
    'bad-spz',
    /more than its header/,
  );
  await assertRefused(gzipSync(spzHeader(5, 1)), 'unsupported-version');
  await assertRefused(gzipSync(await encodeSplats(splats, 'ply')), 'unknown-format', /Unpack it/);
  const fewer = await spzVersion4Of(splats);
  fewer[8]--;
  await assertRefused(fewer, 'bad-spz', /right size/);
});

test('a SOG is the same zipped, zipped with its folder, as a folder and by its meta.json', async () => {
  const files = await sogFilesOf(splats, 2);
  const inFolder = Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`garden/${name}`, bytes]));
  const box = sandbox({
    ...inFolder,
    'a.zip': zipSync({ ...inFolder, '__MACOSX/garden/._meta.json': Buffer.alloc(9) }),
  });
  const expected = await decoded(zipSync(files));
  for (const name of ['garden', 'garden/meta.json', 'a.zip']) assertAlike(await loadSplats(box.path(name)), expected);
  await assertRefused(loadSplats(box.path()), 'unknown-format', /no meta.json/);
});

test('a streamed SOG gives its finest level and its environment', async () => {
  const pieces = {
    '0_0': splats,
    '1_0': randomSplats(5, 2, 2),
    '0_1': randomSplats(9, 2, 3),
    env: randomSplats(4, 2, 4),
  };
  const index = {
    lodLevels: 2,
    environment: 'env/meta.json',
    filenames: ['0_0', '1_0', '0_1'].map((name) => `${name}/meta.json`),
  };
  const box = sandbox({
    'park/lod-meta.json': JSON.stringify(index),
    'park/astray.json': JSON.stringify({ ...index, environment: '../env/meta.json' }),
  });
  for (const [piece, held] of Object.entries(pieces)) {
    for (const [name, bytes] of Object.entries(await sogFilesOf(held, 2))) box.write(`park/${piece}/${name}`, bytes);
  }
  const each = await Promise.all(['0_0', '0_1', 'env'].map((piece) => loadSplats(box.path(`park/${piece}`))));
  assertAlike(await loadSplats(box.path('park')), each.flat());
  assert.is(JSON.parse((await box.vrkiln('inspect', 'park/lod-meta.json', '--json')).stdout).splats, 43);
  await assertRefused(loadSplats(box.path('park/astray.json')), 'bad-json', /environment/);
});

test('a SOG whose meta.json does not fit its images is refused', async () => {
  const files = await sogFilesOf(splats, 2);
  const withMeta = (changes) =>
    zipSync({ ...files, 'meta.json': Buffer.from(JSON.stringify({ ...JSON.parse(files['meta.json']), ...changes })) });
  await assertRefused(withMeta({ count: 65 }), 'bad-sog', /does not fit/);
  await assertRefused(withMeta({ count: 1e9 }), 'too-large');
  await assertRefused(withMeta({ version: 4 }), 'unsupported-version');
  await assertRefused(withMeta({ quats: { files: ['../quats.webp'] } }), 'bad-json', /quats.files.0/);
  await assertRefused(withMeta({ quats: { files: ['other.webp'] } }), 'missing-file', /other.webp/);
  await assertRefused(zipSync({ 'a.txt': Buffer.alloc(1) }), 'unknown-format');
});

test.run();
