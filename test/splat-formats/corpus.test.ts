import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { loadSplats } from '../../bench/splats/differences.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { assertAlike } from './support.ts';

const corpus = (name) => shared(`corpus/splats/${name}`);
const SPZ = { position: 1.3e-4, sizes: 0.032, rotation: 0.3, color: 0.004, opacity: 0.002, harmonics: 0.07 };

const clamped = (values, least, greatest) => values.map((value) => Math.max(least, Math.min(value, greatest)));

const withinSpz = (splat) => ({
  ...splat,
  logSizes: clamped(splat.logSizes, -10, 5.9),
  color: clamped(splat.color, -0.44, 1.44),
  harmonics: clamped(splat.harmonics, -1, 1),
});

withShared(test)('twins from other converters agree with the PLY that they came from', async () => {
  const original = await loadSplats(corpus('brush-leica.ply'));
  assertAlike(await loadSplats(corpus('brush-leica.glb')), original);
  for (const name of ['converted-leica-v3.spz', 'converted-leica-v4.spz']) {
    assertAlike(await loadSplats(corpus(name), { up: '-y' }), original.map(withinSpz), SPZ, name);
  }
  // These two are stored in another order, so each value's spread is compared.
  const sorted = (splats, pick) => splats.map(pick).sort((first, second) => first - second);
  const picks = [0, 1, 2].flatMap((axis) => [
    ({ position }) => position[axis],
    ({ color }) => color[axis],
    ({ logSizes }) => logSizes[axis],
  ]);
  for (const name of ['brush-leica.sog', 'brush-leica.compressed.ply']) {
    const twin = await loadSplats(corpus(name));
    for (const pick of picks) {
      const [found, wanted] = [sorted(twin, pick), sorted(original, pick)];
      for (const place of [400, 4096, 7800])
        assert.ok(Math.abs(found[place] - wanted[place]) < 0.06, `${name}: ${found[place]} for ${wanted[place]}`);
    }
  }
});

withShared(test)('every capture is inspected with the count and degree that its source states', async () => {
  const stated = { guitar: [90_854, 0], inria: [100, 3], lastchance: [14_007, 0], playbot: [500_000, 2] };
  const names = readdirSync(corpus('')).filter((name) => name !== 'SOURCES.md');
  const box = sandbox({ 'job.yaml': JSON.stringify({ jobs: { all: { splats: names.map(corpus), outputs: [] } } }) });
  const { assets } = JSON.parse((await box.vrkiln('run', 'job.yaml', '--json')).stdout);
  assert.is(assets.length, names.length);
  for (const { input, stats, warnings } of assets) {
    const [, expected = [8192, 3]] = Object.entries(stated).find(([name]) => input.includes(name)) ?? [];
    const turned = input.includes('converted-') ? ['stood-upright'] : [];
    assert.equal([stats.splats, stats.shDegree, warnings.map(({ code }) => code)], [...expected, turned], input);
  }
});

withShared(test)('packed assets from other formats pass the independent check against the ply output', async () => {
  const box = sandbox();
  for (const name of ['scaniverse-leica.spz', 'lastchance.splat']) {
    await box.vrkiln('convert', corpus(name), '--to', 'ply,slapsplat', '--set', 'slapsplat.sh=true', '--out', '.');
    const files = [box.path(`${name}.ply`), box.path(`${name}.slapsplat.json`)];
    assert.match(
      execFileSync(process.execPath, [shared('tools/check-slapsplat.mjs'), ...files]).toString(),
      'holds for',
    );
  }
});

test.run();
