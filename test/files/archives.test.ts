import { readdirSync } from 'node:fs';
import { relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { portablePath } from '../../src/core/paths.ts';
import { detectKind } from '../../src/files/detect.ts';
import { inputsInside } from '../../src/files/inputs-inside.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertRefusal, guidOf, packageOf, packageTar, rawZip, tarEntry, within, zip } from './support.ts';

const test = suite('archives');
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

const namesIn = (archive) =>
  within({ 'a.zip': archive }, (context, path) =>
    context.findFiles(path('a.zip'), { depth: 9 }).map((file) => portablePath(path('a.zip'), file)),
  );
const readFrom = (archive, name) => within({ a: archive }, (context, path) => context.read(path(`a/${name}`)));
const inputsOf = (files, kind, name = 'a.zip') =>
  within({ [name]: zip(files) }, (context, path) =>
    inputsInside(path(name), kind, context)?.map((file) => portablePath(path(name), file)),
  );

test('a package in a zip reads like a folder, and nothing is unpacked', async () => {
  const large = Buffer.from(Array.from({ length: 3e5 }, (_, at) => at).join());
  const assets = [
    [guidOf(1), 'Assets/A/large.txt', large],
    [guidOf(2), '../../Assets\\B.txt\n00', 'small'],
  ];
  for (const level of [0, 6]) {
    await within({ 'a.zip': zip({ 'v1/A.unitypackage': packageOf(assets) }, level) }, (context, path) => {
      const root = path('a.zip/v1/A.unitypackage');
      const inside = (name) => path(`a.zip/v1/A.unitypackage/${name}`);
      assert.equal(
        [path('a.zip'), path('a.zip/v1'), root, inside('Assets'), inside('Nothing')].map((at) => context.typeOf(at)),
        ['file', 'folder', 'file', 'folder', null],
      );
      assert.ok(context.read(inside('Assets/A/large.txt')).equals(large));
      const piece = Buffer.alloc(99);
      context.open(inside('Assets/A/large.txt')).readSync(piece, 1.5e6);
      assert.ok(piece.equals(large.subarray(1.5e6, 1.5e6 + 99)));
      assert.is(String(context.read(context.findGuid([root], guidOf(2)))), 'small');
      assert.equal(context.findFiles(root, { stem: 'b', depth: 1 }), [inside('Assets/B.txt')]);
      assert.is(relative(context.archiveOf(inside('Assets/A')), root), '');
      assert.equal(readdirSync(path()), ['a.zip']);
    });
  }
});

test('names in Shift-JIS and in unflagged UTF-8 come out right', async () => {
  // The second byte of ソ is that of a backslash.
  assert.equal(await namesIn(rawZip([{ name: Buffer.from('835c815b83585c95b62e747874', 'hex') }])), ['ソース/文.txt']);
  assert.equal(await namesIn(rawZip([{ name: 'ボディ.png'.normalize('NFD') }])), ['ボディ.png']);
  const extra = Buffer.concat([Buffer.from('75700b000100000000', 'hex'), Buffer.from('é.txt')]);
  assert.equal(await namesIn(rawZip([{ name: Buffer.from('822e747874', 'hex'), extra }])), ['é.txt']);
});

test("no name leads out, and links and Finder's notes are no files", async () => {
  const entries = [{ name: '../../a' }, { name: '/b' }, { name: 'link', mode: 0o120777 }, { name: '__MACOSX/c' }];
  assert.equal(await namesIn(rawZip(entries)), ['a', 'b']);
});

test('a gzip file of several members, with a name in its header, is one package', async () => {
  const tar = packageTar([[guidOf(1), 'Assets/a', 'hello']]);
  const first = gzipSync(tar.subarray(0, 515));
  first[3] = 8;
  const named = [first.subarray(0, 10), Buffer.from('archtemp.tar\0'), first.subarray(10)];
  assert.is(String(await readFrom(Buffer.concat([...named, gzipSync(tar.subarray(515))]), 'Assets/a')), 'hello');
});

test('a damaged archive is refused with its cause', async () => {
  const data = Buffer.from('hello');
  const whole = packageOf([[guidOf(1), 'a', data]]);
  const flipped = (bytes, at) => Buffer.from(bytes).fill(bytes.at(at) ^ 1, at, at + 1);
  for (const [archive, code, cause] of [
    [zip({ a: data }).subarray(0, -30), 'bad-zip', /cut short/],
    [flipped(rawZip([{ name: 'a', data, method: 0 }]), 31), 'bad-zip', /checksum/],
    [rawZip([{ name: 'a', data, bytes: 4 }]), 'bad-zip', /false size/],
    [rawZip([{ name: 'a', data, bytes: 6 }]), 'bad-zip', /false size/],
    [rawZip([{ name: 'a', data, flags: 1 }]), 'encrypted-zip', /password/],
    [rawZip([{ name: 'a', data, method: 14 }]), 'unsupported-format', /Deflate/],
    [zip({ b: data }), 'missing-file', /a\/a is missing/],
    ...[2, 20, whole.length - 30, whole.length - 1].map((end) => [whole.subarray(0, end), 'bad-unitypackage', /early/]),
    [flipped(whole, whole.length - 6), 'bad-unitypackage', /checksum/],
    [gzipSync(tarEntry(`${guidOf(1)}/asset`, data, 2 ** 31)), 'bad-unitypackage', /false size/],
    [packageOf([]), 'bad-unitypackage', /no Unity assets/],
  ]) {
    await assertRefusal(() => readFrom(archive, 'a'), code, cause);
  }
});

test('the limits count all nested archives together', async () => {
  const claims = rawZip(Array.from({ length: 5 }, (_, name) => ({ name: `${name}`, bytes: 4e9 })));
  await within({ 'a.zip': zip({ 'b.zip': claims, 'c.zip': claims }) }, async (context, path) => {
    assert.is(context.typeOf(path('a.zip/b.zip/0')), 'file');
    await assertRefusal(() => context.read(path('a.zip/b.zip/0')), 'too-large', /2 GB/);
    await assertRefusal(() => context.typeOf(path('a.zip/c.zip/0')), 'too-large', /32 GB/);
  });
  const nested = (depth) => (depth === 0 ? 'core' : zip({ a: nested(depth - 1) }));
  assert.is(String(await readFrom(nested(4), 'a/a/a/a')), 'core');
  await assertRefusal(() => readFrom(nested(5), 'a/a/a/a/a'), 'too-large', /nested over 4 deep/);
  await assertRefusal(() => namesIn(rawZip([{ name: 'a/'.repeat(513) }])), 'too-large', /1024 characters/);
  const crowded = rawZip(Array.from({ length: 1000 }, (_, top) => ({ name: `${top}/${'a/'.repeat(500)}a` })));
  await assertRefusal(() => namesIn(crowded), 'too-large', /500,000 files/);
});

test("a shop's zip gives its avatars, and none of its extras", async () => {
  const files = {
    'Mika/Mika.unitypackage': packageOf([[guidOf(1), 'Assets/Mika/mika.obj', TRIANGLE]]),
    'Mika/Quest.unitypackage': packageOf([[guidOf(2), 'Assets/Mika/Quest.prefab', '']]),
    'Mika/Materials.unitypackage': packageOf([[guidOf(3), 'Assets/Mika/skin.mat', '']]),
    'Mika/Tool.unitypackage': packageOf([
      [guidOf(4), 'Assets/Tool/Example.prefab', ''],
      [guidOf(5), 'Assets/Tool/Tool.cs', ''],
    ]),
    'Mika/Unfinished.unitypackage': packageOf([]).subarray(0, 20),
    'Mika/Source/Mika.obj': TRIANGLE,
    'Mika/Bonus.zip': zip({ 'hat.obj': TRIANGLE }),
    'Mika/readme.txt': TRIANGLE,
    'Mika/meta.json': '{}',
  };
  assert.equal(await inputsOf(files, 'models'), [
    'Mika/Mika.unitypackage',
    'Mika/Quest.unitypackage',
    'Mika/Unfinished.unitypackage',
    'Mika/Bonus.zip/hat.obj',
  ]);
  await assertRefusal(() => inputsOf(files, 'splats'), 'unknown-format', /holds no splats \(PLY, SPZ/);
});

test('a project or a folder format in a zip is one input', async () => {
  const project = { 'P/Assets/A/a.prefab': '', 'P/Assets/A/a.obj': TRIANGLE, 'P/Library/b.obj': TRIANGLE };
  assert.equal(await inputsOf(project, 'models'), ['P/Assets']);
  const meta = '{"means": {}}';
  assert.equal(await inputsOf({ 'a/meta.json': meta, 'b/meta.json': meta }, 'splats'), ['a', 'b']);
  assert.is(await inputsOf({ 'meta.json': meta }, 'splats'), undefined);
  assert.is(await inputsOf({ 'a/meta.json': meta }, 'splats', 'a.sog'), undefined);
});

test("a zip's kind is that of its largest input", () => {
  const box = sandbox({
    'scan.zip': zip({ 'a.ply': 'ply\n'.padEnd(99), 'a.obj': TRIANGLE }),
    'shop.zip': zip({ 'inner.zip': zip({ 'a.unitypackage': packageOf([]) }) }),
    'notes.zip': zip({ 'a.txt': 'hello' }),
  });
  assert.equal(
    ['scan.zip', 'shop.zip', 'notes.zip'].map((name) => detectKind(box.path(name))),
    ['splats', 'models', undefined],
  );
});

test.run();
