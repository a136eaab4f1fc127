import { spawnSync } from 'node:child_process';
import fs, { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleWorldFiles } from '../../src/cli/samples/world.ts';
import { distFile } from '../../src/core/dist.ts';
import { renamePatiently } from '../../src/core/rename.ts';
import { stampOf } from '../../src/engine/store/stamps.ts';
import {
  capture,
  filesIn,
  library,
  reportOf,
  snapshot,
  splatJob,
  statuses,
  until,
  withFaults,
} from '../support/library.ts';
import { withLinux } from '../support/platform.ts';
import { sandbox } from '../support/sandbox.ts';

const onLinux = withLinux(test);
const quadsOnly = { manifest: splatJob('[quads]') };

test('--prune spares another manifest of the same name, and its outputs in the same job', async () => {
  const box = library(['a'], {
    ...quadsOnly,
    files: {
      'second/vrkiln.yaml': `out: ../out\n${splatJob('[quads]').replace('library', 'second')}`,
      'second/captures/b.ply': capture(10),
      'archive.yaml': splatJob('[spz]'),
    },
  });
  for (const manifest of ['second/vrkiln.yaml', 'archive.yaml']) await box.vrkiln('run', manifest);
  assert.equal((await box.run('--prune')).pruned, []);
  rmSync(box.path('captures/a.ply'));
  box.write('captures/c.ply', capture(10));
  assert.equal((await box.run('--prune')).pruned, ['library/a.ply.quads.ply']);
  assert.equal(JSON.parse((await box.vrkiln('run', 'archive.yaml', '--prune', '--json')).stdout).pruned, [
    'library/a.ply.spz',
  ]);
});

test('a renamed manifest rebuilds nothing, and goes on pruning', async () => {
  const box = library(['a', 'b'], quadsOnly);
  renameSync(box.path('vrkiln.yaml'), box.path('first.yaml'));
  await box.vrkiln('run', 'first.yaml');
  renameSync(box.path('first.yaml'), box.path('vrkiln.yaml'));
  assert.equal(statuses(await box.run()), { a: 'cached', b: 'cached' });
  rmSync(box.path('captures/b.ply'));
  assert.equal((await box.run('--prune')).pruned, ['library/b.ply.quads.ply']);
});

onLinux('--prune spares the outputs of inputs that are only out of reach', async () => {
  const box = library(['a', 'private/b'], { ...quadsOnly, files: { 'share/c.ply': capture(10) } });
  symlinkSync(box.path('share'), box.path('captures/mounted'));
  await box.run();
  renameSync(box.path('share'), box.path('unmounted'));
  chmodSync(box.path('captures/private'), 0);
  // Root may read anything until it gives up those capabilities.
  const without = '-dac_override,-dac_read_search';
  const prefix = process.getuid() === 0 ? ['setpriv', '--bounding-set', without, '--inh-caps', without] : [];
  const [program, ...args] = [...prefix, process.execPath, distFile('cli.cjs'), 'run', 'vrkiln.yaml', '--prune'];
  const { stderr } = spawnSync(program, args, { cwd: box.path(), encoding: 'utf8' });
  chmodSync(box.path('captures/private'), 0o755);
  assert.match(stderr, 'Cannot look in captures/private (EACCES)');
  assert.is(filesIn(box.path('out/library')).length, 3);
});

onLinux('where the disk ignores letter case, a job that is respelt keeps its files and its state', async () => {
  const box = library(['a']);
  await box.run();
  // Links stand in for such a disk.
  for (const folder of ['out', 'out/.vrkiln/assets']) symlinkSync('library', box.path(`${folder}/Library`));
  const before = filesIn(box.path('out/library'));
  box.write('vrkiln.yaml', splatJob().replace('library', 'Library'));
  box.write('captures/a.ply', capture(300, 5));
  assert.equal(statuses(await box.run('--prune')), { a: 'built' });
  assert.equal(filesIn(box.path('out/library')), before);
  assert.equal(statuses(await box.run('--prune')), { a: 'cached' });
});

test('on Windows a rename waits for a file that is held for a moment', () => {
  const box = sandbox({ from: 'text' });
  const [{ platform }, { renameSync }] = [process, fs];
  let refusals = 2;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  fs.renameSync = (from, to) => {
    if (refusals-- > 0) throw Object.assign(new Error('held'), { code: 'EPERM' });
    renameSync(from, to);
  };
  syncBuiltinESMExports();
  try {
    renamePatiently(box.path('from'), box.path('to'));
  } finally {
    Object.defineProperty(process, 'platform', { value: platform });
    fs.renameSync = renameSync;
    syncBuiltinESMExports();
  }
  assert.is(box.text('to'), 'text');
});

test('a glob that excludes a folder excludes all below it, and no link leads a glob into out', async () => {
  const manifest = 'jobs:\n  library:\n    splats: [captures/**/*.ply, "!**/old*"]\n    outputs: [quads]\n';
  const box = library(['a', 'trip/old scans/deep/b'], { manifest });
  await box.run();
  symlinkSync(box.path('out/library'), box.path('captures/results'), 'junction');
  assert.equal(statuses(await box.run()), { a: 'cached' });
});

test('--only takes a folder of inputs', async () => {
  const box = library(['trip/a', 'trip2/b'], quadsOnly);
  assert.equal(statuses(await box.run('--only', 'captures/Trip/')), { a: 'built' });
});

test('a new namespace rebuilds only the outputs that hold GUIDs', async () => {
  const box = library(['a']);
  await box.run();
  box.write('vrkiln.yaml', `namespace: other\n${splatJob()}`);
  assert.equal((await box.run('--dry-run')).assets[0].reasons, { slapsplat: 'the namespace changed' });
});

test('two files written in one instant have different stamps', () => {
  const stats = statSync('package.json');
  assert.is.not(stampOf(stats), stampOf({ ...stats, ino: 1 }));
});

test("an output folder among the input's own files hides none of them", async () => {
  const box = sandbox({
    ...(await sampleWorldFiles()),
    'pack/models/t.obj': 'mtllib t.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n',
    'pack/models/t.mtl': 'newmtl skin\nmap_Kd skin.png\n',
  });
  const texture = filesIn(box.path('Assets')).find((name) => name.endsWith('.png'));
  box.write('pack/textures/skin.png', box.read(`Assets/${texture}`));
  const { stdout } = await box.vrkiln('convert', 'pack/models/t.obj', '--to', 'glb', '--out', 'pack', '--json');
  assert.equal(JSON.parse(stdout).assets[0].warnings, []);

  box.write('vrkiln.yaml', 'jobs:\n  world:\n    worlds: .\n    outputs: []\n');
  const out = `Assets/${texture.split('/')[0]}`;
  const report = JSON.parse((await box.vrkiln('run', 'vrkiln.yaml', '--out', out, '--json')).stdout);
  assert.equal([report.assets[0].stats.unresolved, report.assets[0].warnings], [0, []]);
});

test('--trace and --html never replace a file that is not theirs', async () => {
  const box = library(['a', 'b'], quadsOnly);
  const before = snapshot(box.path());
  assert.is((await box.vrkiln('convert', '--trace', 'captures/a.ply', 'captures/b.ply', '--to', 'spz')).code, 2);
  assert.is((await box.vrkiln('bench', '--html', 'vrkiln.yaml')).code, 2);
  assert.equal(snapshot(box.path()), before);
  for (const _ of [1, 2]) assert.is((await box.run('--trace', 'trace.json')).code, 0);
});

test('if the record cannot be saved, the old files stay', async () => {
  const box = library(['a'], quadsOnly);
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('captures/a.ply', capture(300, 5));
  const { assets } = await reportOf(box.begin([], { env: { ...withFaults.env, FAULT_AT_RENAME: '2:busy' } }));
  assert.is(assets[0].error.code, 'unwritable');
  assert.equal(snapshot(box.path('out')), before);
});

test('damaged state, a folder in the way and a closed pipe cause no crash', async () => {
  const box = library(['a'], quadsOnly);
  await box.run();
  const record = 'out/.vrkiln/assets/library/a.ply.json';
  box.write(record, box.text(record).replace('"dependencies"', '"dependenzies"'));
  rmSync(box.path('out/index.html'));
  mkdirSync(box.path('out/index.html'));
  const { child, done } = box.begin();
  child.stdout.destroy();
  const { code, stderr } = await done;
  assert.is(code, 0, stderr);
  assert.match(stderr, /index\.html was not written.*1 built/s);
});

test('an output folder that is deleted during the run is named', async () => {
  const box = library(['waits'], quadsOnly);
  const { done } = box.begin(['--workers', '1'], withFaults);
  await until(() => existsSync(box.path('captures/waits.ply.held')));
  rmSync(box.path('out'), { recursive: true });
  box.write('captures/waits.ply.go', '');
  const { code, stderr } = await done;
  assert.is(code, 1);
  assert.match(stderr, 'it has gone');
  assert.not.match(stderr, 'ENOENT');
});

onLinux('Ctrl-C does not wait for a touched input to be hashed', async () => {
  const box = library(['a'], quadsOnly);
  await box.run();
  const record = 'out/.vrkiln/assets/library/a.ply.json';
  // A sparse terabyte would take many minutes.
  box.write(record, box.text(record).replaceAll(`"bytes":${box.read('captures/a.ply').length}`, `"bytes":${2 ** 40}`));
  truncateSync(box.path('captures/a.ply'), 2 ** 40);
  const { child, done } = box.begin();
  await until(() => existsSync(box.path('out/.vrkiln/staging/all')));
  child.kill('SIGINT');
  await until(() => child.exitCode !== null).finally(() => child.kill('SIGKILL'));
  assert.is((await done).code, 130);
});

test("--watch tries again once what was in an output's way has been moved, and repeats no notice idly", async () => {
  const box = library(['a'], { ...quadsOnly, files: { 'out/library/a.ply.quads.ply': 'mine' } });
  const { child, output, done } = box.begin(['--watch', '--prune', '--only', 'a.ply']);
  try {
    await until(() => output.stderr.includes('Watching'));
    rmSync(box.path('out/library/a.ply.quads.ply'));
    await until(() => output.stderr.includes('1 built'));
  } finally {
    child.kill('SIGINT');
  }
  assert.is((await done).stderr.match(/Nothing is pruned/g).length, 2);
});

test('--watch tries again an input that changed, at the same size, while its task failed', async () => {
  const model = (face) => `mtllib waits.ply\nv 0 0 0\nv 1 0 0\nv 0 1 0\n${face}\n`;
  const box = library([], {
    manifest: 'jobs:\n  m:\n    models: t.obj\n    outputs: [glb]\n',
    files: { 't.obj': model('f 1 3 2'), 'waits.ply': '', 'out/m/t.obj.glb': 'in the way' },
  });
  const { child, output, done } = box.begin(['--watch'], withFaults);
  try {
    await until(() => existsSync(box.path('waits.ply.held')));
    box.write('t.obj', model('f 1 2 3'));
    box.write('waits.ply.go', '');
    await until(() => /1 failed.*1 failed/s.test(output.stderr));
  } finally {
    child.kill('SIGINT');
  }
  assert.is((await done).code, 130);
});

test.run();
