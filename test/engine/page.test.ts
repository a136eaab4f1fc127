import { existsSync, rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, library, splatJob, statuses, until, withFaults } from '../support/library.ts';

const quadsOnly = { manifest: splatJob('[quads]') };
const pageOf = (box) => JSON.parse(/id="report">(.*?)<\/script>/.exec(box.text('out/index.html'))[1]);
const failuresOf = (box) =>
  pageOf(box)
    .assets.map(({ input, error }) => `${input}${error ? '!' : ''}`)
    .sort();

test('the page shows all that the folder holds after any run, and the report that run alone', async () => {
  const box = library(['a', 'spoilt'], { ...quadsOnly, files: { 'captures/bad.ply': 'ply', 'x.ply': capture(9) } });
  await box.run();
  const first = pageOf(box).assets.find(({ input }) => input === 'captures/a.ply');
  box.write('captures/spoilt.ply', 'ply');
  await box.run();
  const all = ['captures/a.ply', 'captures/bad.ply!', 'captures/spoilt.ply!'];
  for (const args of [
    ['--shard', '1/3'],
    ['--only', 'a.ply'],
  ]) {
    await box.run(...args);
    assert.equal(failuresOf(box), all);
  }
  const report = box.json('out/report.json');
  assert.equal(statuses(report), { a: 'cached' });
  assert.ok(Date.now() - Date.parse(report.time) < 60_000);

  box.write('other.yaml', 'jobs:\n  other:\n    splats: x.ply\n    outputs: [spz]\n');
  await box.vrkiln('run', 'other.yaml');
  await box.vrkiln('convert', 'x.ply', '--to', 'spz');
  assert.equal(failuresOf(box), [...all, 'x.ply', 'x.ply']);
  const { assets, runs } = pageOf(box);
  const [a, spoilt] = ['a', 'spoilt'].map((name) => assets.find(({ input }) => input === `captures/${name}.ply`));
  assert.equal([a.builtAt, a.buildMs], [first.builtAt, first.buildMs]);
  assert.ok(a.buildMs > 0 && spoilt.builtAt < spoilt.failedAt);
  assert.is(spoilt.outputs[0].path, 'library/spoilt.ply.quads.ply');
  assert.equal(
    runs.map(({ manifest }) => manifest),
    [null, '../other.yaml', '../vrkiln.yaml'],
  );

  rmSync(box.path('captures/bad.ply'));
  box.write('captures/spoilt.ply', capture(9));
  await box.run();
  assert.equal(failuresOf(box), ['captures/a.ply', 'captures/spoilt.ply', 'x.ply', 'x.ply']);
});

test('a run that is refused, interrupted or killed says so on the page', async () => {
  const box = library(['a'], quadsOnly);
  await box.run();
  for (const manifest of [splatJob('[quads]').replace('captures', 'unmounted'), 'out: out\njobs: [']) {
    box.write('vrkiln.yaml', manifest);
    const { code, stderr } = await box.run();
    assert.equal([code, pageOf(box).runs[0].outcome, pageOf(box).runs[0].message], [2, 'refused', stderr.trim()]);
  }
  box.write('vrkiln.yaml', quadsOnly.manifest);
  box.write('captures/waits.ply', capture(9));
  for (const [signal, outcome] of process.platform === 'win32'
    ? []
    : [
        ['SIGKILL', 'running'],
        ['SIGINT', 'stopped'],
      ]) {
    const { child, done } = box.begin(['--workers', '1'], withFaults);
    await until(() => existsSync(box.path('captures/waits.ply.held')));
    child.kill(signal);
    await done;
    rmSync(box.path('captures/waits.ply.held'));
    assert.equal([pageOf(box).runs.map((run) => run.outcome), failuresOf(box)], [[outcome], ['captures/a.ply']]);
  }
});

test("no home folder's name reaches the page", async () => {
  const obj = 'mtllib t.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n';
  const box = library([], {
    files: {
      'people/zoë q/scans/a.ply': capture(9),
      'people/zoë q/bad.ply': 'ply',
      'people/zoë q/t.obj': obj,
      'people/zoë q/t.mtl': 'newmtl skin\nmap_Kd C:\\Users\\maker\\skin.png\n',
      'project/readme': '',
    },
  });
  const home = box.path('people/zoë q');
  const options = { cwd: box.path('project'), env: { HOME: home, USERPROFILE: home } };
  await box.start(['convert', `${home}/scans/a.ply`, `${home}/bad.ply`, '--to', 'spz', '--out', '../out'], options)
    .done;
  await box.start(['convert', `${home}/t.obj`, '--to', 'glb', '--out', '../out'], options).done;
  assert.equal(failuresOf(box), ['~/bad.ply!', '~/scans/a.ply', '~/t.obj']);
  assert.not.match(box.text('out/index.html'), /zoë|maker/);
});

test.run();
