import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { zipSync } from 'fflate';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, filesIn, library, reportOf, snapshot, splatJob, statuses } from '../support/library.ts';
import { withLinux } from '../support/platform.ts';
import { sandbox } from '../support/sandbox.ts';
import { edit, guidsIn, packedGuids } from '../support/unity.ts';

const job = (inputs, outputs = '[slapsplat]', name = 'library') =>
  `jobs:\n  ${name}:\n    splats: ${inputs}\n    outputs: ${outputs}\n`;
const convert = (box, input, ...args) =>
  reportOf(box.start(['convert', input, '--to', 'slapsplat', '--json', ...args]));
const namesakes = () => sandbox({ 'garden/scan.ply': capture(200, 1), 'kitchen/scan.ply': capture(200, 2) });

function move(box, from, to) {
  mkdirSync(dirname(box.path(to)), { recursive: true });
  renameSync(box.path(from), box.path(to));
}

function assertStillThere(before, out) {
  const after = snapshot(out);
  assert.equal(Object.fromEntries(Object.keys(before).map((name) => [name, after[name]])), before);
  guidsIn(out);
}

test('converting a namesake replaces nothing, even if the first input has gone', async () => {
  const box = namesakes();
  await convert(box, 'garden/scan.ply');
  const before = snapshot(box.path('out'));
  rmSync(box.path('garden'), { recursive: true });
  const { notices, code } = await convert(box, 'kitchen/scan.ply', '--force');
  assert.is(code, 0);
  assert.match(notices[0], 'are named kitchen/scan.ply');
  assertStillThere(before, box.path('out'));
  const again = await reportOf(
    box.start(['convert', 'scan.ply', '--to', 'slapsplat', '--out', '../out', '--json'], { cwd: box.path('kitchen') }),
  );
  assert.equal([again.notices, again.assets[0].outputs[0].path.split('/')[0]], [[], 'kitchen']);
});

test("deleting an asset's files hands its name on", async () => {
  const box = namesakes();
  await convert(box, 'garden/scan.ply');
  const before = guidsIn(box.path('out'));
  for (const name of filesIn(box.path('out')).filter((file) => file.startsWith('scan')))
    rmSync(box.path(`out/${name}`));
  await convert(box, 'kitchen/scan.ply');
  assert.is.not(guidsIn(box.path('out'))['scan.ply.prefab'] ?? before['scan.ply.prefab'], before['scan.ply.prefab']);
});

test('two manifests with one out and one job name keep apart, night after night', async () => {
  const box = namesakes();
  for (const place of ['garden', 'kitchen']) box.write(`${place}/m.yaml`, `out: ../out\n${job('scan.ply')}`);
  const run = (place) => reportOf(box.start(['run', `${place}/m.yaml`, '--prune', '--json']));
  await run('garden');
  const before = snapshot(box.path('out'));
  await run('kitchen');
  for (const place of ['garden', 'kitchen']) assert.equal(statuses(await run(place)), { scan: 'cached' });
  assertStillThere(before, box.path('out'));
});

test("namesakes' packages share no path and no GUID but their shader's, and a line break ends no path", async () => {
  const box = namesakes();
  const name = process.platform === 'win32' ? 'scan.ply' : 'new\nline.ply';
  const packages = [];
  for (const place of ['garden', 'kitchen']) {
    move(box, `${place}/scan.ply`, `${place}/${name}`);
    const options = ['--set', 'slapsplat.unitypackage=true', '--set', 'slapsplat.shader=static'];
    await convert(box, `${place}/${name}`, '--out', `${place}-out`, ...options);
    packages.push(await packedGuids(box.read(`${place}-out/${name}.unitypackage`)));
  }
  const [first, second] = packages.map(Object.entries);
  const common = first.filter(([path, guid]) => second.some((other) => other[0] === path || other[1] === guid));
  assert.equal(
    common.map(([path, guid]) => [path.endsWith('.shader'), packages[1][path] === guid]),
    [[true, true]],
  );
  assert.not.match(Object.keys(packages[0]).join(), '\n');
});

test('one input in two folders of a project has two sets of GUIDs, which stay', async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  for (const out of ['Assets/A', 'Assets/B']) await convert(box, 'captures/a.ply', '--out', out);
  for (const out of ['Assets/C', 'Assets/D']) await box.run('--out', out);
  const guids = guidsIn(box.path('Assets'));
  assert.match(box.text('Assets/D/library/a.ply.prefab'), guids['D/library/a.ply.mat']);
  await box.run('--out', 'Assets/D', '--force');
  assert.equal(guidsIn(box.path('Assets')), guids);
});

test('a newcomer of the same name changes nothing for the others', async () => {
  const files = {
    'alice/scan.ply': capture(200, 1),
    'alice/tree.ply': capture(200, 2),
    'bob/rock.ply': capture(200, 3),
  };
  const box = library([], { manifest: job('[bob/*.ply, alice/*.ply]'), files });
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('bob/scan.ply', capture(200, 4));
  const { assets, pruned } = await box.run('--prune');
  assert.equal([assets.map(({ status }) => status), pruned], [['cached', 'built', 'cached', 'cached'], []]);
  assertStillThere(before, box.path('out'));
  rmSync(box.path('alice/scan.ply'));
  assert.equal(statuses(await box.run()), { rock: 'cached', scan: 'cached', tree: 'cached' });
});

withLinux(test)('nor does one whose name differs only in letter case', async () => {
  const box = library(['scan'], { manifest: splatJob('[slapsplat]') });
  await box.run();
  box.write('captures/Scan.ply', capture(200, 4));
  assert.equal(statuses(await box.run('--prune')), { Scan: 'built', scan: 'cached' });
  assert.equal(statuses(await box.run('--prune')), { Scan: 'cached', scan: 'cached' });
  guidsIn(box.path('out'));
});

test("a job's own outputs follow it when it is renamed", async () => {
  const box = library(['a'], { manifest: splatJob('[spz, csv]') });
  await box.run();
  box.write('out/library/catalog.csv.meta', 'guid: 1');
  box.write('vrkiln.yaml', splatJob('[spz, csv]').replace('library', 'shelf'));
  assert.equal((await box.run('--prune')).pruned, []);
  assert.equal(filesIn(box.path('out/shelf')), ['a.ply.spz', 'catalog.csv', 'catalog.csv.meta']);
});

test("an archive's members follow it", async () => {
  const files = { 'in/scans.zip': zipSync({ 'a.ply': capture(50, 1), 'b.ply': capture(60, 2) }) };
  const box = library([], { manifest: job('in/**/*.zip'), files });
  await box.run();
  const guids = Object.values(guidsIn(box.path('out')));
  move(box, 'in/scans.zip', 'in/old/trip.zip');
  const { assets, pruned } = await box.run('--prune');
  assert.equal([assets.length, pruned, Object.values(guidsIn(box.path('out')))], [2, [], guids]);
  assert.ok(existsSync(box.path('out/library/old/trip.zip--b.ply.prefab')));
});

test("an archive's members keep their GUIDs and tuning as others come and go", async () => {
  const box = library([], { manifest: job('z.zip') });
  const guids = {};
  async function runWith(...names) {
    const content = (name) => (name === 'bad.ply' ? capture(50).subarray(0, 600) : capture(50, name.length));
    box.write('z.zip', zipSync(Object.fromEntries(names.map((name) => [name, content(name)]))));
    const { assets } = await box.run('--prune');
    assert.equal(assets.map(({ member }) => member).sort(), names);
    for (const { member, outputs, error } of assets.filter(({ member }) => member !== 'bad.ply')) {
      assert.is(error, null);
      const { path } = outputs.find(({ path }) => path.endsWith('.mat'));
      const [name, guid] = [basename(member), guidsIn(box.path('out'))[path]];
      if (guids[name]) assert.equal([guid, /_Brightness: (.*)/.exec(box.text(`out/${path}`))[1]], guids[name]);
      else {
        assert.not.ok(Object.values(guids).some(([other]) => other === guid));
        guids[name] = [guid, `${Object.keys(guids).length + 2}`];
        edit(box, `out/${path}`, '_Brightness: 1\n', `_Brightness: ${guids[name][1]}\n`);
      }
    }
  }
  await runWith('bad.ply', 'c.ply', 'd.ply');
  await runWith('c.ply', 'd.ply');
  await runWith('d.ply', 'e.ply');
  await runWith('v2/a.ply', 'v2/d.ply', 'v2/e.ply');
  await runWith('v2/d.ply');
  assert.equal(statuses(await box.run()), { z: 'cached' });
});

test('a deleted prefab comes back under the GUID that it had', async () => {
  const box = sandbox({ 'scan.ply': capture(50) });
  for (const out of ['A', 'B']) await convert(box, 'scan.ply', '--out', `Assets/${out}`);
  const { 'scan.ply.prefab': guid } = guidsIn(box.path('Assets/B'));
  for (const name of ['A', 'B/scan.ply.prefab', 'B/scan.ply.prefab.meta']) {
    rmSync(box.path(`Assets/${name}`), { recursive: true });
  }
  await convert(box, 'scan.ply', '--out', 'Assets/B');
  assert.is(guidsIn(box.path('Assets/B'))['scan.ply.prefab'], guid);
});

test('runs that start together in one project share no GUID', async () => {
  const box = sandbox({ 'scan.ply': capture(50_000) });
  const reports = await Promise.all(['A', 'B', 'C'].map((out) => convert(box, 'scan.ply', '--out', `Assets/${out}`)));
  assert.equal([reports.map(({ code }) => code), Object.keys(guidsIn(box.path('Assets'))).length], [[0, 0, 0], 16]);
});

test('an out that is moved to another depth keeps an input that changed meanwhile', async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  await box.run('--out', 'Assets/o');
  const guids = guidsIn(box.path('Assets/o'));
  move(box, 'Assets/o', 'Assets/deep/o');
  box.write('captures/a.ply', capture(300, 9));
  const { notices } = await box.run('--out', 'Assets/deep/o');
  assert.equal([notices, guidsIn(box.path('Assets/deep/o'))], [[], guids]);
});

test('outputs follow an input that moves, is renamed or changes job, with their GUIDs and tuning', async () => {
  const box = library(['garden'], { manifest: splatJob('[slapsplat, spz]') });
  await box.run();
  edit(box, 'out/library/garden.ply.mat', /_Brightness: .*/, '_Brightness: 1.25');
  box.write('out/library/garden.ply.spz.meta', `guid: ${'a'.repeat(32)}\n`);
  const guids = Object.values(guidsIn(box.path('out')));
  const steps = [
    ['library/2027/garden.ply', () => move(box, 'captures/garden.ply', 'captures/2027/garden.ply')],
    ['library/park.ply', () => move(box, 'captures/2027/garden.ply', 'captures/park.ply')],
    ['a-job/park.ply', () => box.write('vrkiln.yaml', splatJob('[slapsplat, spz]').replace('library', 'a-job'))],
  ];
  for (const [name, change] of steps) {
    change();
    const before = snapshot(box.path('out'));
    assert.equal([(await box.run('--dry-run', '--prune')).pruned, snapshot(box.path('out'))], [[], before]);
    const { code, pruned, notices } = await box.run('--prune');
    assert.equal([code, pruned, notices], [0, [], []]);
    assert.equal(Object.values(guidsIn(box.path('out'))), guids);
    assert.match(box.text(`out/${name}.mat`), '_Brightness: 1.25');
    assert.ok(existsSync(box.path(`out/${dirname(name)}/${box.json(`out/${name}.slapsplat.json`).parts[0].mesh}`)));
  }
  assert.not(existsSync(box.path('out/library')));
});

test("a new input at a moved one's old path gets GUIDs of its own", async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  await box.run();
  move(box, 'captures/a.ply', 'captures/old/a.ply');
  await box.run();
  box.write('captures/a.ply', capture(300, 8));
  assert.is((await box.run()).code, 0);
  assert.ok(guidsIn(box.path('out'))['library/a.ply.prefab']);
});

test('a library that moves away from its out keeps it, even for an input that changed meanwhile', async () => {
  const box = sandbox({
    'here/m.yaml': `out: ../out\n${job('"*.ply"')}`,
    'here/a.ply': capture(200, 1),
    'here/b.ply': capture(200, 2),
  });
  await box.vrkiln('run', 'here/m.yaml');
  const guids = guidsIn(box.path('out'));
  move(box, 'here', 'there');
  box.write('there/b.ply', capture(300, 3));
  assert.equal(statuses(await reportOf(box.start(['run', 'there/m.yaml', '--json']))), { a: 'cached', b: 'built' });
  assert.equal(guidsIn(box.path('out')), guids);
});

test('a copy of an input takes nothing from it', async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  await box.run();
  const before = snapshot(box.path('out'));
  cpSync(box.path('captures/a.ply'), box.path('captures/A copy.ply'));
  await box.run('--prune');
  assertStillThere(before, box.path('out'));
});

test('a project holds one shader, wherever it has been put, and an edited one is left alone', async () => {
  const box = library(['a', 'b'], { manifest: splatJob('{ slapsplat: { shader: static } }') });
  const shaders = () => Object.entries(guidsIn(box.path('Assets'))).filter(([name]) => name.endsWith('.shader'));
  await convert(box, 'captures/a.ply', '--out', 'Assets/A', '--set', 'slapsplat.shader=static');
  await box.run('--out', 'Assets/B');
  const [[name, guid], ...more] = shaders();
  assert.equal(more, []);
  assert.match(box.text('Assets/B/library/b.ply.mat'), guid);

  for (const end of ['', '.meta']) move(box, `Assets/${name}${end}`, `Assets/Mine/my.shader${end}`);
  box.write('Assets/Mine/my.shader', '// mine');
  await box.run('--out', 'Assets/B', '--force');
  assert.equal([shaders(), box.text('Assets/Mine/my.shader')], [[['Mine/my.shader', guid]], '// mine']);

  rmSync(box.path('Assets/Mine'), { recursive: true });
  assert.equal(statuses(await box.run('--out', 'Assets/B')), { a: 'cached', b: 'cached' });
  assert.equal(shaders(), [[name.replace('A/', 'B/'), guid]]);
});

test.run();
