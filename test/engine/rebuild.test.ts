import { cpSync, existsSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, filesIn, library, snapshot, splatJob, statuses, until } from '../support/library.ts';

const reasons = async (box, ...args) =>
  Object.fromEntries((await box.run('--dry-run', ...args)).assets.map(({ input, reasons }) => [input, reasons]));
const timesOf = (box) =>
  filesIn(box.path('out/library')).map((name) => statSync(box.path(`out/library/${name}`)).ctimeMs);

test('a second run finds everything cached, with the same stats, and starts no worker', async () => {
  const box = library(['a', 'b']);
  const first = await box.run();
  assert.equal([first.code, statuses(first)], [0, { a: 'built', b: 'built' }]);
  assert.equal(box.json('out/report.json').assets, first.assets);
  for (const { path, bytes } of first.assets[0].outputs) assert.is(statSync(box.path(`out/${path}`)).size, bytes);
  const { stdout, stderr } = await box.begin([], { env: { NODE_DEBUG: 'worker,child_process' } }).done;
  assert.not.match(stderr, /WORKER \d+|CHILD_PROCESS \d+/);
  assert.equal(
    JSON.parse(stdout).assets,
    first.assets.map((asset) => ({ ...asset, status: 'cached', ms: 0 })),
  );
});

test('outputs depend on neither the number of workers nor where out is', async () => {
  const box = library(['a', 'b', 'deep/c']);
  await box.run('--workers', '1');
  await box.run('--workers', '3', '--out', 'elsewhere/007');
  assert.equal(snapshot(box.path('elsewhere/007')), snapshot(box.path('out')));
});

test('content decides, not time', async () => {
  const box = library(['touched', 'forged']);
  const forged = box.path('captures/forged.ply');
  utimesSync(forged, 1000, 1000);
  await box.run();
  box.write('captures/touched.ply', box.read('captures/touched.ply'));
  writeFileSync(forged, capture(200, 99));
  utimesSync(forged, 1000, 1000);
  assert.equal(statuses(await box.run()), { forged: 'built', touched: 'cached' });
});

test('a copy of the whole library is still cached', async () => {
  const [box, copy] = [library(['a']), library([])];
  await box.run();
  cpSync(box.path(), copy.path(), { recursive: true });
  assert.equal(statuses(await copy.run()), { a: 'cached' });
});

test('a missing or altered output is put right, and its identical siblings are not touched', async () => {
  const box = library(['altered', 'missing', 'whole']);
  await box.run();
  const clean = snapshot(box.path('out'));
  const sibling = statSync(box.path('out/library/missing.ply.mesh.asset')).ctimeMs;
  rmSync(box.path('out/library/missing.ply.image.asset'));
  box.write('out/library/altered.ply.quads.ply', box.read('out/library/altered.ply.quads.ply').fill(0, 500, 510));
  assert.equal(await reasons(box), {
    'captures/altered.ply': { quads: 'library/altered.ply.quads.ply was altered' },
    'captures/missing.ply': { slapsplat: 'library/missing.ply.image.asset is missing' },
    'captures/whole.ply': {},
  });
  const report = await box.run();
  assert.equal(statuses(report), { altered: 'built', missing: 'built', whole: 'cached' });
  assert.is(report.assets[0].warnings[0].code, 'replaced-file');
  assert.equal(snapshot(box.path('out')), clean);
  assert.is(statSync(box.path('out/library/missing.ply.mesh.asset')).ctimeMs, sibling);
});

test('--force rebuilds, but leaves files with the same bytes untouched', async () => {
  const box = library(['a']);
  await box.run();
  const times = timesOf(box);
  assert.equal(statuses(await box.run('--force')), { a: 'built' });
  assert.equal(timesOf(box), times);
});

test('only the output whose options or code changed is rebuilt', async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  assert.equal(await reasons(box), { 'captures/a.ply': { slapsplat: 'not built yet' } });
  assert.not(existsSync(box.path('out')), 'a dry run writes nothing');
  await box.run();
  box.write('vrkiln.yaml', splatJob('{ slapsplat: { sh: false }, quads: {} }'));
  assert.equal(await reasons(box), { 'captures/a.ply': { quads: 'not built yet' } });
  await box.run();
  box.write('vrkiln.yaml', splatJob('{ slapsplat: { gamma: 2 }, quads: {} }'));
  assert.equal(await reasons(box), { 'captures/a.ply': { slapsplat: 'its options changed' } });
  await box.run();
  const record = box.json('out/.vrkiln/assets/library/a.ply.json');
  record.steps.quads.code = 'an earlier release';
  box.write('out/.vrkiln/assets/library/a.ply.json', JSON.stringify(record));
  assert.equal(await reasons(box), { 'captures/a.ply': { quads: 'the code that makes it changed' } });
});

test('a texture that turns up or changes rebuilds only the outputs that use it', async () => {
  const box = library([], {
    manifest: 'jobs:\n  m:\n    models: models/*.obj\n    outputs: [glb, unitymesh]\n',
    files: {
      'models/t.obj': 'mtllib t.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n',
      'models/t.mtl': 'newmtl skin\nmap_Kd skin.png\n',
    },
  });
  const png = (background) =>
    sharp({ create: { width: 4, height: 4, channels: 3, background } })
      .png()
      .toBuffer();
  const first = await box.run();
  assert.match(first.assets[0].warnings[0].message, 'skin.png');
  box.write('models/unrelated.png', await png('red'));
  const cached = await box.run();
  assert.equal([statuses(cached), cached.assets[0].warnings], [{ t: 'cached' }, first.assets[0].warnings]);
  box.write('models/Textures/Skin.PNG', await png('red'));
  assert.equal(await reasons(box), { 'models/t.obj': { glb: 'models/Textures/Skin.PNG has turned up' } });
  assert.equal((await box.run()).assets[0].warnings, []);
  box.write('models/Textures/Skin.PNG', await png('blue'));
  assert.equal(await reasons(box), { 'models/t.obj': { glb: 'models/Textures/Skin.PNG changed' } });
});

test('GUIDs follow the namespace, and a .meta that is there keeps its own', async () => {
  const own = 'abcdef0123456789abcdef0123456789';
  const box = library(['a']);
  const guidIn = (out) => /guid: (\w+)/.exec(box.text(`${out}/library/a.ply.image.asset.meta`))[1];
  await box.run();
  const first = guidIn('out');
  box.write('out/library/a.ply.image.asset.meta', box.text('out/library/a.ply.image.asset.meta').replace(first, own));
  await box.run();
  assert.is(guidIn('out'), own);
  assert.match(box.text('out/library/a.ply.mat'), own);
  box.write('vrkiln.yaml', `namespace: other\n${splatJob()}`);
  await box.run('--out', 'second');
  assert.is.not(guidIn('second'), first);
});

test('a file that vrkiln did not write is replaced only with --force, and an input never', async () => {
  const files = { 'out/library/a.ply.quads.ply': 'mine', 'out/index.html': '<h1>my site</h1>' };
  const box = library(['a', 'b'], { files });
  const report = await box.run();
  assert.equal(
    [report.code, statuses(report), report.assets[0].error.code],
    [1, { a: 'failed', b: 'built' }, 'foreign-file'],
  );
  for (const [name, content] of Object.entries(files)) assert.is(box.text(name), content);
  assert.match(report.stderr, 'index.html was not written');
  assert.is((await box.run('--force')).assets[0].warnings[0].code, 'replaced-file');

  box.write('captures/a.ply.quads.ply', capture(10));
  const inputs = ['captures/a.ply', 'captures/a.ply.quads.ply'];
  const { stdout } = await box.vrkiln('convert', ...inputs, '--to', 'quads', '--out', 'captures', '--force', '--json');
  assert.is(JSON.parse(stdout).assets[0].error.code, 'overwrites-input');
  assert.equal(box.read(inputs[1]), capture(10));
});

test('losing the state costs a rebuild and nothing else', async () => {
  const box = library(['a', 'b']);
  await box.run();
  const times = timesOf(box);
  rmSync(box.path('out/.vrkiln/assets/library/a.ply.json'));
  box.write('out/.vrkiln/assets/library/b.ply.json', '{"version":1,"st');
  assert.equal(statuses(await box.run()), { a: 'built', b: 'built' });
  assert.equal(timesOf(box), times);
});

test('--prune deletes only what this manifest wrote and no longer wants', async () => {
  const box = library(['kept', 'sub/gone', 'tuned'], {
    files: { 'other.yaml': splatJob('[quads]').replace('library', 'other') },
  });
  await box.run();
  await box.vrkiln('run', 'other.yaml');
  box.write('out/library/notes.txt', 'mine');
  box.write('out/library/tuned.ply.mat', `${box.text('out/library/tuned.ply.mat')}# tuned\n`);
  for (const name of ['sub/gone', 'tuned']) rmSync(box.path(`captures/${name}.ply`));
  box.write('vrkiln.yaml', splatJob('[quads]'));
  const before = snapshot(box.path('out'));
  for (const args of [[], ['--prune', '--only', 'kept.ply'], ['--prune', '--shard', '1/1'], ['--prune', '--dry-run']]) {
    await box.run(...args);
    assert.equal(snapshot(box.path('out')), before, args.join(' '));
  }
  const { pruned } = await box.run('--prune', '--forget', 'captures/sub');
  assert.ok(pruned.includes('library/sub/gone.ply.image.asset.meta'));
  assert.equal(filesIn(box.path('out/library')), [
    'kept.ply.quads.ply',
    'notes.txt',
    'tuned.ply.mat',
    'tuned.ply.mat.meta',
  ]);
  assert.not(existsSync(box.path('out/library/sub')));
  assert.is(filesIn(box.path('out/other')).length, 3);
});

test('files that an output no longer makes are removed', async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  await box.run();
  box.write('vrkiln.yaml', splatJob('{ slapsplat: { unitypackage: true } }'));
  await box.run();
  await box.run('--out', 'clean');
  assert.equal(snapshot(box.path('out/library')), snapshot(box.path('clean/library')));
});

test('--watch builds what is added or repaired, outlives a wrong manifest, and retries nothing idly', async () => {
  const box = library(['a'], { files: { 'captures/broken.ply': 'ply' } });
  const { child, output, done } = box.begin(['--watch']);
  const reports = () =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => statuses(JSON.parse(line)));
  const arrive = (name, content) => {
    box.write('arriving', content);
    renameSync(box.path('arriving'), box.path(name));
  };
  await until(() => reports().length === 1);
  arrive('vrkiln.yaml', 'jbos: 1');
  await until(() => output.stderr.includes('Did you mean'));
  arrive('captures/new.ply', capture(10));
  arrive('vrkiln.yaml', splatJob());
  await until(() => reports().length === 2);
  arrive('captures/broken.ply', capture(10));
  await until(() => reports().length === 3);
  child.kill('SIGINT');
  assert.is((await done).code, 130);
  assert.equal(reports(), [
    { a: 'built', broken: 'failed' },
    { a: 'cached', broken: 'failed', new: 'built' },
    { a: 'cached', broken: 'built', new: 'cached' },
  ]);
});

test('--trace has a lane for each worker and the GPU, and a span for each stage', async () => {
  const box = library(['a', 'b'], { manifest: splatJob('{ slapsplat: {}, png: { width: 32, height: 32 } }') });
  const { adapter } = await box.run('--workers', '2', '--trace', 'traces/t.json');
  const { traceEvents } = JSON.parse(readFileSync(box.path('traces/t.json'), 'utf8'));
  const lanes = traceEvents.filter(({ ph }) => ph === 'M').map(({ args }) => args.name);
  assert.equal(lanes.sort(), ['GPU', 'worker 1', 'worker 2']);
  const spans = traceEvents.filter(({ ph }) => ph === 'X');
  for (const name of ['captures/a.ply', 'load', 'pack', 'encode', 'render'])
    assert.ok(
      spans.some((span) => span.name === name),
      name,
    );
  assert.ok(spans.every(({ ts, dur }) => ts >= 0 && dur >= 0));
  assert.type(adapter, 'string');
});

test.run();
