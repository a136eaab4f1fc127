import { existsSync, readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { measureAgainst } from '../../src/cli/bench/baseline.ts';
import { chooseCases } from '../../src/cli/bench/codecs.ts';
import { noStageTimes, timesOf } from '../../src/cli/bench/stages.ts';
import { chromeTrace } from '../../src/ui/report/trace.ts';
import { inBrowser, withBrowser } from '../support/browser.ts';
import { library, splatJob } from '../support/library.ts';
import { sandbox } from '../support/sandbox.ts';

test('every file of cases is listed, and no two cases share a name', async () => {
  const folder = new URL('../../src/cli/bench/cases/', import.meta.url);
  const modules = await Promise.all(readdirSync(folder).map((name) => import(new URL(name, folder).href)));
  const names = modules.flatMap(({ cases = [] }) => cases.map(({ name }) => name)).sort();
  assert.equal((await chooseCases([])).map(({ name }) => name).sort(), [...new Set(names)]);
  assert.is(new Set(names).size, names.length);
});

test('every case runs, and gives a rate', async () => {
  const { code, stdout, stderr } = await sandbox().vrkiln('bench', '--json');
  assert.is(code, 0, stderr);
  const { results, memoryCopy } = JSON.parse(stdout);
  assert.is(results.length, (await chooseCases([])).length);
  for (const { name, bytesPerSecond, itemsPerSecond, rme } of results) {
    assert.ok(bytesPerSecond > 0 && itemsPerSecond > 0 && rme >= 0 && memoryCopy > 0, name);
  }
});

test('a slowdown counts only beyond the noise, and only if it shows again', async () => {
  const baseline = new Map([['a', { bytesPerSecond: 100, rme: 2 }]]);
  const isSlower = async (...speeds) =>
    (await measureAgainst(baseline, async () => ({ name: 'a', bytesPerSecond: speeds.shift(), rme: 2 }))).slower;
  assert.equal([await isSlower(85), await isSlower(50, 98), await isSlower(70, 70, 70)], [false, false, true]);
});

test('--baseline sets the exit code', async () => {
  const saved = (bytesPerSecond) =>
    JSON.stringify({ results: [{ name: 'kernel/trail-mesh', bytesPerSecond, rme: 1 }] });
  const box = sandbox({ 'slow.json': saved(1), 'fast.json': saved(1e15), 'other.json': '{}' });
  const against = async (name) => (await box.vrkiln('bench', '--filter', 'trail-mesh', '--baseline', name)).code;
  assert.equal([await against('slow.json'), await against('fast.json'), await against('other.json')], [0, 1, 2]);
});

test('nested stages are not counted twice', () => {
  const spans = [
    ['load', 0, 10],
    ['read', 0, 4],
    ['png', 10, 30],
    ['render', 12, 25],
    ['write', 28, 30],
  ];
  const { stages, inputMs, outputs } = timesOf(spans.map(([name, start, end]) => ({ name, start, end })));
  assert.equal(stages, { ...noStageTimes(), read: 4, decode: 6, render: 13, encode: 5, write: 2 });
  assert.equal([inputMs, [...outputs]], [10, [['png', 20]]]);
});

test("a trace's spans nest, and a failed asset is marked", () => {
  const spans = [
    [0, 9],
    [1, 4],
    [2, 6],
    [3, 8],
  ].map(([start, end]) => ({ name: `from ${start}`, start, end }));
  const asset = { input: 'a.ply', lane: 'worker 1', start: 0, end: 10, spans, error: { message: 'It is cut short.' } };
  const [whole, ...stages] = chromeTrace([asset], 0).traceEvents.filter(({ ph }) => ph === 'X');
  assert.equal([whole.name, whole.args.error], ['FAILED a.ply', 'It is cut short.']);
  for (const a of stages)
    for (const b of stages) assert.not(a.ts < b.ts && b.ts < a.ts + a.dur && a.ts + a.dur < b.ts + b.dur);
  assert.is(
    stages.reduce((sum, { dur }) => sum + dur, 0),
    (9 + 3 + 4 + 5) * 1000,
  );
});

withBrowser(test)(
  'formats and outputs are timed apart, a failure is shown but not counted, and the page fits a phone',
  async () => {
    const box = library(['a', 'b'], { manifest: splatJob('[slapsplat, spz]'), files: { 'captures/bad.ply': 'ply' } });
    const { code, stdout } = await box.vrkiln('bench', 'vrkiln.yaml', '--json', '--html', 'charts.html');
    const { results, profile } = JSON.parse(stdout);
    assert.equal(
      [code, profile.failures.length, profile.formats.map(({ name, assets }) => [name, assets])],
      [1, 1, [['ply', 2]]],
    );
    assert.equal(profile.outputs.map(({ name }) => name).sort(), ['slapsplat', 'spz', 'stats']);
    assert.is(Math.round((results[0].itemsPerSecond * profile.scaling[0].ms) / 1000), 2);
    await inBrowser(async (page) => {
      await page.goto(pathToFileURL(box.path('charts.html')).href);
      await page.setViewportSize({ width: 360, height: 700 });
      assert.is(await page.evaluate('document.documentElement.scrollWidth'), 360);
      assert.match(await page.innerText('body'), /Failed.*captures.bad.ply.*slowest/s);
    });
  },
);

test('a manifest is profiled without touching its outputs, and names stay text in the charts', async () => {
  const box = library(['a&amp;b'], {
    manifest: splatJob().replace('captures/**', '"**').replace('.ply', '.ply"'),
    files: { 'out/old.ply': '' },
  });
  const { code, stdout } = await box.vrkiln('bench', 'vrkiln.yaml', '--json', '--html', 'charts.html');
  const { stages, slowest, scaling } = JSON.parse(stdout).profile;
  assert.equal([code, slowest.map(({ input }) => input), scaling[0].workers], [0, ['captures/a&amp;b.ply'], 1]);
  assert.ok(stages.pack > 0 && stages.sort > 0 && stages.write > 0 && scaling[0].peakBytes > 1e7);
  assert.not(existsSync(box.path('out/report.json')));
  assert.match(box.text('charts.html'), 'a&#38;amp;b.ply');
});

test.run();
