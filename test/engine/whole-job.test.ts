import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seat } from '../../src/outputs/atlas/layout.ts';
import { capture } from '../support/library.ts';
import { sandbox } from '../support/sandbox.ts';

const square = (color) => `v -1 -1 0 ${color}\nv 1 -1 0 ${color}\nv 1 1 0 ${color}\nv -1 1 0 ${color}\nf 1 2 3 4\n`;
const [RED, GREEN, BLUE] = ['1 0 0', '0 1 0', '0 0 1'].map(square);
const props = (outputs) => `jobs:\n  props:\n    models: in/*.obj\n    outputs: ${outputs}\n`;
const run = (box, ...flags) => box.vrkiln('run', 'm.yaml', ...flags);
const timeOf = (box, name) => statSync(box.path(name)).mtimeMs;

function rowsOf(box, name = 'out/props/catalog.csv') {
  const lines = box.text(name).slice(1).trimEnd().split('\r\n');
  const fields = (line) => [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^,]*),/g)].map(([, field]) => field);
  const [header, ...rows] = lines.map(fields);
  return rows.map((row) => Object.fromEntries(header.map((column, index) => [column, row[index]])));
}

test('the spreadsheet has a row for each asset, opens as UTF-8, and keeps names as text', async () => {
  const box = sandbox({ 'm.yaml': props('[csv]'), 'in/=1+1.obj': RED, 'in/みか, 2.obj': RED, 'in/bad.obj': 'hello' });
  assert.is((await run(box)).code, 1);
  assert.equal([...box.read('out/props/catalog.csv').subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  const rows = rowsOf(box);
  assert.equal(
    rows.map(({ name, status, triangles }) => [name, status, triangles]),
    [
      ["'=1+1.obj", 'ok', '2'],
      ['bad.obj', 'failed', ''],
      ['"みか, 2.obj"', 'ok', '2'],
    ],
  );
  assert.equal([rows[0]['rank.pc'], rows[0]['bounds.min.x']], ['Excellent', '-1']);
  assert.match(rows[1].error, 'in/bad.obj');
});

test('it is rebuilt only when a row changes, covers the whole job under --only, and is pruned', async () => {
  const box = sandbox({ 'm.yaml': props('[csv]'), 'in/a.obj': RED, 'in/b.obj': RED });
  await run(box);
  const before = timeOf(box, 'out/.vrkiln/assets/props/catalog.json');
  await run(box, '--prune');
  assert.is(timeOf(box, 'out/.vrkiln/assets/props/catalog.json'), before);
  assert.equal(
    box.json('out/report.json').jobs[0].outputs.map(({ path }) => path),
    ['props/catalog.csv'],
  );

  box.write('in/a.obj', `${RED}f 1 2 3\n`);
  box.write('in/c.obj', RED);
  assert.match((await run(box, '--shard', '1/1')).stderr, 'without --shard');
  assert.is(rowsOf(box).length, 2);
  box.write('in/d.obj', RED);
  await run(box, '--only', 'a.obj');
  assert.equal(
    rowsOf(box).map(({ triangles, status }) => `${triangles} ${status}`),
    ['3 ok', '2 ok', '2 ok', ' not built'],
  );

  box.write('m.yaml', props('[]'));
  await run(box, '--prune');
  assert.not(existsSync(box.path('out/props/catalog.csv')));
});

test('the atlas shows each picture in its rectangle, and a newcomer redraws one sheet', async () => {
  const outputs = '{ png: { width: 64, height: 64, view: front }, atlas: { cell: [2048, 1024] } }';
  const box = sandbox({ 'm.yaml': props(outputs), 'in/b.obj': RED, 'in/c.obj': GREEN, 'in/d.obj': BLUE });
  async function strongestChannels() {
    const { sheets, entries } = box.json('out/props/atlas.json');
    const found = {};
    for (const { name, sheet, uv } of entries) {
      const [left, top] = [uv.x + uv.width / 2, 1 - uv.y - uv.height / 2].map((share) => share * 2048);
      const pixel = await sharp(box.read(`out/props/${sheets[sheet]}`))
        .extract({ left, top, width: 1, height: 1 })
        .raw()
        .toBuffer();
      found[name] = [sheet, uv.y, 'rgb'[pixel.indexOf(Math.max(...pixel.subarray(0, 3)))]];
    }
    return found;
  }
  assert.is((await run(box)).code, 0);
  const first = { 'b.obj': [0, 0.5, 'r'], 'c.obj': [0, 0, 'g'], 'd.obj': [1, 0.5, 'b'] };
  assert.equal(await strongestChannels(), first);

  const before = timeOf(box, 'out/props/atlas1.png');
  box.write('in/a.obj', GREEN);
  await run(box);
  assert.equal(await strongestChannels(), { 'a.obj': [1, 0, 'g'], ...first });
  assert.is(timeOf(box, 'out/props/atlas1.png'), before);

  rmSync(box.path('in/a.obj'));
  rmSync(box.path('in/d.obj'));
  renameSync(box.path('in/c.obj'), box.path('in/a2.obj'));
  await run(box);
  assert.equal(await strongestChannels(), { 'a2.obj': first['c.obj'], 'b.obj': first['b.obj'] });
  assert.not(existsSync(box.path('out/props/atlas2.png')));
});

test('a newcomer takes the lowest free cell, and moves no one', () => {
  const entry = (key) => ({ key, hash: key });
  const earlier = seat(['a', 'b', 'c', 'd'].map(entry), []);
  assert.equal(
    seat(['e', 'd', 'f', 'g', 'b'].map(entry), earlier).map(({ cell }) => cell),
    [0, 3, 2, 4, 1],
  );
});

test('an atlas with no pictures says what to add', async () => {
  const { code, stderr } = await run(sandbox({ 'm.yaml': props('[atlas]'), 'in/a.obj': RED }));
  assert.is(code, 1);
  assert.match(stderr, 'Add portrait or png');
});

test('a budget fails the run and names the largest, cached or not, and the outputs stay', async () => {
  const manifest = (budget) =>
    `jobs:\n  world:\n    splats: "*.ply"\n    budget: ${budget}\n    outputs: [slapsplat]\n`;
  const box = sandbox({ 'm.yaml': manifest('10MB'), 'a.ply': capture(100), 'b.ply': capture(3000) });
  assert.is((await run(box)).code, 0);
  const { assets, jobs } = box.json('out/report.json');
  assert.is(jobs[0].totals.pc.downloadBytes, assets[0].stats.downloadBytes + assets[1].stats.downloadBytes);

  box.write('m.yaml', manifest('10 kB'));
  const { code, stderr } = await run(box);
  assert.is(code, 1);
  assert.match(stderr, /over its budget of 10 KB. The largest: b\.ply \(.*\), a\.ply/);
  assert.match(stderr, '0 built, 2 cached');
  assert.ok(existsSync(box.path('out/world/b.ply.prefab')));

  box.write('m.yaml', manifest('100'));
  assert.match((await run(box)).stderr, 'with its unit');
  assert.is((await box.vrkiln('convert', 'b.ply', '--to', 'spz,csv', '--out', 'c', '--set', 'budget=1kB')).code, 1);
  assert.is(rowsOf(box, 'c/catalog.csv')[0].splats, '3000');
});

test.run();
