// release-0.1.0.tar.gz is a library of generated inputs as 0.1.0 built it, state included, with `_Brightness` then tuned.

import { cpSync, readFileSync, renameSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, filesIn, library, statuses } from '../support/library.ts';
import { shared, withShared } from '../support/shared.ts';
import { drawing, edit, guidsIn, unpack } from '../support/unity.ts';

const READABLE = /\.(slapsplat\.json|dmi\.json|spz|exr|unmo)$|(lines|two)\.json\.mesh\.asset$/;

async function released() {
  return library([], { files: await unpack(readFileSync(new URL('release-0.1.0.tar.gz', import.meta.url))) });
}

async function assertUpgrades(box, tuned) {
  const inputs = filesIn(box.path('out')).filter((name) => READABLE.test(name));
  const { stderr } = await box.vrkiln(
    'convert',
    ...inputs.filter((name) => name.includes('.ply.')).map((name) => `out/${name}`),
    '--to',
    'ply',
    '--out',
    'read',
  );
  const models = await box.vrkiln(
    'convert',
    ...inputs.filter((name) => !name.includes('.ply.')).map((name) => `out/${name}`),
    '--to',
    'glb',
    '--out',
    'read',
  );
  assert.is(
    filesIn(box.path('read')).filter((name) => /\.(ply|glb)$/.test(name)).length,
    inputs.length,
    stderr + models.stderr,
  );

  const guids = Object.entries(guidsIn(box.path('out'))).filter(([name]) => !name.endsWith('.shader'));
  const report = await box.run('--prune');
  assert.equal([report.code, report.notices, report.assets.flatMap(({ warnings }) => warnings)], [0, [], []]);
  const after = guidsIn(box.path('out'));
  assert.equal(
    guids.map(([name]) => [name, after[name]]),
    guids,
  );
  assert.is(Object.keys(after).filter((name) => name.endsWith('.shader')).length, 1);
  assert.match(box.text(`out/library/${tuned}.mat`), '_Brightness: 1.25\n');
  assert.equal([...new Set(Object.values(statuses(await box.run())))], ['cached']);
}

test('a library of 0.1.0 runs without --force, keeps its GUIDs and tuning, and its outputs are read', async () => {
  await assertUpgrades(await released(), 'cloud.ply');
});

withShared(test)('so does the shared one', async () => {
  const box = library([]);
  cpSync(shared('cases/release-0.1.0'), box.path(), { recursive: true });
  await assertUpgrades(box, 'ball.ply');
});

test('what changed before the first run of this version is followed too', async () => {
  const box = await released();
  const guids = guidsIn(box.path('out'));
  edit(box, 'out/library/cloud.ply.prefab', 'm_LocalScale: {x: 1, y: 1, z: 1}', 'm_LocalScale: {x: 2, y: 2, z: 2}');
  renameSync(box.path('captures/cloud.ply'), box.path('captures/mist.ply'));
  box.write('strokes/lines.json', drawing('0000FF'));
  await box.run('--prune');
  assert.is(guidsIn(box.path('out'))['library/mist.ply.prefab'], guids['library/cloud.ply.prefab']);
  assert.match(box.text('out/library/mist.ply.prefab'), 'x: 2, y: 2, z: 2');
  assert.match(box.text('out/library/mist.ply.mat'), '_Brightness: 1.25\n');
  assert.match(box.text('out/drawings/lines.json.prefab'), guids['drawings/lines.json.part2.mat']);
});

test("edits to a 0.1.0 prefab's generated parts stay", async () => {
  const box = await released();
  const [cloud, lines] = ['out/library/cloud.ply.prefab', 'out/drawings/lines.json.prefab'];
  const mine = `{fileID: 2100000, guid: ${'a'.repeat(32)}`;
  for (const prefab of [cloud, lines]) edit(box, prefab, /\{fileID: 2100000, guid: \w+/, mine);
  edit(box, cloud, /(?<=m_LocalScale: \{x: )0\.\d+/, (scale) => 2 * scale);
  box.write('captures/cloud.ply', capture(300, 9));
  await box.run();
  for (const prefab of [cloud, lines]) assert.match(box.text(prefab), mine);
  const [, x, z] = /m_LocalScale: \{x: (0\.\d+), .*z: (.*)\}/.exec(box.text(cloud));
  assert.ok(Math.abs(x / z - 2) < 1e-5, `${x} and ${z}`);
});

test.run();
