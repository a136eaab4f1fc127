import { rmSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, library, splatJob, statuses } from '../support/library.ts';
import { drawing, edit, guidsIn } from '../support/unity.ts';

const trails = (more = '') => `jobs:\n  d:\n    trails: s.json\n    outputs: [trail]\n${more}`;
const [RED, GREEN, BLUE] = ['FF0000', '00FF00', '0000FF'];

/** The colour and width of each material that the prefab draws with. */
function inksOf(box) {
  const guids = Object.entries(guidsIn(box.path('out')));
  return [...box.text('out/d/s.json.prefab').matchAll(/- \{fileID: 2100000, guid: (\w+)/g)].map(([, guid]) => {
    const text = box.text(`out/${guids.find(([, other]) => other === guid)[0]}`);
    return `${/_Color: \{r: (.*), g: (.*), b: (.*), a/.exec(text).slice(1)} ${/- _Scale: (.*)/.exec(text)[1]}`;
  });
}

test('a collider and a scale in a prefab stay, when the capture changes too', async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  const prefab = 'out/library/a.ply.prefab';
  await box.run();
  edit(box, prefab, 'm_LocalScale: {x: 1, y: 1, z: 1}', 'm_LocalScale: {x: 2, y: 2, z: 2}');
  edit(
    box,
    prefab,
    /(- component: \{fileID: 4000000000\}\n)(.*)/s,
    '$1  - component: {fileID: 5}\n$2--- !u!65 &5\nBoxCollider:\n  m_GameObject: {fileID: 1000000000}\n',
  );
  const edited = box.text(prefab);
  assert.equal((await box.run()).assets[0].warnings, []);
  assert.is(box.text(prefab), edited);
  assert.equal(statuses(await box.run()), { a: 'cached' });

  box.write('captures/a.ply', capture(300, 9));
  await box.run();
  await box.run('--out', 'clean');
  const placeOf = (text) => text.match(/m_LocalPosition.*\n.*/g)[1];
  assert.is(placeOf(box.text(prefab)), placeOf(box.text('clean/library/a.ply.prefab')));
  assert.is.not(placeOf(box.text(prefab)), placeOf(edited));
  assert.match(box.text(prefab), /fileID: 5\}.*x: 2, y: 2.*BoxCollider/s);
});

test("someone else's prefab under an output's name is left alone", async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]'), files: { 'out/library/a.ply.prefab': 'mine' } });
  assert.is((await box.run()).assets[0].error.code, 'foreign-file');
});

test('tuning stays with its ink as strokes are erased, added and restored', async () => {
  const box = library([], { manifest: trails(), files: { 's.json': drawing(RED, BLUE) } });
  await box.run();
  edit(box, 'out/d/s.json.mat', 'r: 1,', 'r: 5,');
  edit(box, 'out/d/s.json.part2.mat', /- _Scale: .*/, '- _Scale: 0.5');
  for (const [colors, inks] of [
    [[BLUE], ['0,0,1 0.5']],
    [
      [GREEN, BLUE],
      ['0,1,0 0.0025', '0,0,1 0.5'],
    ],
    [
      [BLUE, RED],
      ['0,0,1 0.5', '5,0,0 0.0025'],
    ],
  ]) {
    box.write('s.json', drawing(...colors));
    await box.run();
    assert.equal(inksOf(box), inks);
  }
});

test('an ink keeps its tuning when an option changes its colour, and deleting the file undoes it', async () => {
  const box = library([], { manifest: trails(), files: { 's.json': drawing(RED) } });
  await box.run();
  edit(box, 'out/d/s.json.mat', /- _Scale: .*/, '- _Scale: 0.5');
  box.write('vrkiln.yaml', trails('    color: "#00ff00"\n    emission: 2\n'));
  await box.run();
  assert.equal(inksOf(box), ['0,2,0 0.5']);
  rmSync(box.path('out/d/s.json.mat'));
  await box.run();
  assert.equal(inksOf(box), ['0,2,0 0.0025']);
});

test("a capture's new part is tuned like the others", async () => {
  const box = library(['a'], { manifest: splatJob('[slapsplat]') });
  await box.run();
  edit(box, 'out/library/a.ply.mat', /_Brightness: .*/, '_Brightness: 1.25');
  const spread = capture(4000);
  const rows = spread.indexOf('end_header\n') + 11;
  for (let splat = 0; splat < 400; splat++) spread.writeFloatLE(5000 + splat, rows + splat * 56);
  box.write('captures/a.ply', spread);
  assert.ok((await box.run()).assets[0].stats.parts > 1);
  const guids = guidsIn(box.path('out'));
  const material = box.text('out/library/a.ply.part2.mat');
  for (const expected of ['_Brightness: 1.25', 'm_Name: a.ply.part2\n', guids['library/a.ply.part2.image.asset']]) {
    assert.match(material, expected);
  }
});

test.run();
