import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { capture, filesIn, library, snapshot, splatJob } from '../support/library.ts';

const quadsOnly = { manifest: splatJob('[quads]') };
const anyFormat = { manifest: splatJob('[quads]').replace('*.ply', '*.{ply,spz}') };

test('a folder that has lost all its inputs is offline until the user says otherwise', async () => {
  const box = library(['a', 'nas/b', 'nas/2027/c', 'usb/d'], { manifest: splatJob('[quads, csv]') });
  await box.run();
  const before = snapshot(box.path('out'));
  for (const name of ['nas', 'usb']) rmSync(box.path(`captures/${name}`), { recursive: true });
  mkdirSync(box.path('captures/nas'));
  const { notices } = await box.run('--prune');
  assert.equal(
    notices.map((notice) => /^(\S+) .*offline.*? its (\w+)/.exec(notice).slice(1)),
    [
      ['captures/nas', '2'],
      ['captures/usb', 'one'],
    ],
  );
  assert.equal(Object.keys(snapshot(box.path('out'))), Object.keys(before));
  assert.match(box.text('out/library/catalog.csv'), 'nas/2027/c.ply');

  assert.equal((await box.run('--prune', '--forget', 'captures/usb')).pruned, ['library/usb/d.ply.quads.ply']);
  box.write(
    'vrkiln.yaml',
    splatJob('[quads, csv]').replace('captures/**/*.ply', '[captures/**/*.ply, "!captures/nas"]'),
  );
  const report = await box.run('--prune');
  assert.equal([report.pruned.length, report.notices], [2, []]);
});

test('a link that leads nowhere is named, whether or not it ever had inputs', async () => {
  const box = library(['a'], { ...quadsOnly, files: { 'share/b.ply': capture(10), 'empty/readme': '' } });
  for (const name of ['share', 'empty']) symlinkSync(box.path(name), box.path(`captures/${name}`), 'junction');
  await box.run();
  for (const name of ['share', 'empty']) renameSync(box.path(name), box.path(`${name}-away`));
  const { notices, pruned } = await box.run('--prune');
  assert.equal(pruned, []);
  assert.match(notices.join('\n'), /captures\/empty .*leads nowhere.*captures\/share .*offline/s);
});

test('outputs stay until what replaces their input builds, and other gone inputs are pruned', async () => {
  const box = library(['garden', 'old', 'stays'], anyFormat);
  await box.run();
  await box.vrkiln('convert', 'captures/garden.ply', '--to', 'spz', '--out', 'made');
  for (const name of ['garden', 'old']) rmSync(box.path(`captures/${name}.ply`));
  box.write('captures/garden.spz', box.read('made/garden.ply.spz').subarray(0, 500));
  const report = await box.run('--prune');
  assert.equal([report.code, report.pruned], [1, ['library/old.ply.quads.ply']]);
  assert.match(report.notices[0], /garden\.ply are kept until captures\/garden\.spz/);
  box.write('captures/garden.spz', box.read('made/garden.ply.spz'));
  assert.equal((await box.run('--prune')).pruned, ['library/garden.ply.quads.ply']);
});

test('a broken input keeps what went as it came, and nothing that goes later', async () => {
  const box = library(['first', 'later', 'stays'], quadsOnly);
  await box.run();
  rmSync(box.path('captures/first.ply'));
  box.write('captures/second try.ply', 'ply');
  assert.equal((await box.run('--prune')).pruned, []);
  rmSync(box.path('captures/later.ply'));
  assert.equal((await box.run('--prune')).pruned, ['library/later.ply.quads.ply']);
  rmSync(box.path('captures/second try.ply'));
  assert.equal((await box.run('--prune')).pruned, ['library/first.ply.quads.ply']);
});

test('an output that the manifest swaps for another stays while that one fails', async () => {
  const box = library(['a'], quadsOnly);
  await box.run();
  box.write('vrkiln.yaml', splatJob('[spz]'));
  box.write('out/library/a.ply.spz', 'in the way');
  await box.run('--prune');
  assert.equal(filesIn(box.path('out/library')), ['a.ply.quads.ply', 'a.ply.spz']);
});

test.run();
