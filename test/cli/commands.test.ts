import { existsSync, readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { parseCommandLine } from '../../src/cli/parse.ts';
import { parseSettings } from '../../src/cli/settings.ts';
import { distFile } from '../../src/core/dist.ts';
import { capture, filesIn } from '../support/library.ts';
import { sandbox } from '../support/sandbox.ts';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

test('values stay as they were typed', async () => {
  const { args, flags } = await parseCommandLine([
    'run',
    '--dry-run',
    '007',
    '--out',
    '2027.10',
    '--only=-1',
    '--only',
    '1e3',
  ]);
  assert.equal([args, flags.dryRun, flags.out, flags.only], [['007'], true, ['2027.10'], ['-1', '1e3']]);
});

test('--set reads numbers, switches, lists, colours and paths', async () => {
  const set = [
    'minOpacity=0.1',
    'slapsplat.sh=true',
    'rotate=0,90,0',
    'a=[1, 2]',
    'png.background=#ff0000',
    'pose=C:\\a b.prefab',
  ];
  assert.equal(JSON.parse(JSON.stringify(await parseSettings(set))), {
    minOpacity: 0.1,
    slapsplat: { sh: true },
    rotate: [0, 90, 0],
    a: [1, 2],
    png: { background: '#ff0000' },
    pose: 'C:\\a b.prefab',
  });
});

const WRONG = [
  [[], 'Give a command'],
  [['covert'], 'Did you mean "convert"'],
  [['run'], 'missing required args'],
  [['run', 'none.yaml'], 'no such file'],
  [['run', 'm.yaml', '--dryrun'], 'Did you mean "--dry-run"'],
  [['run', 'm.yaml', '--workers', '0'], '--workers should be'],
  [['run', 'm.yaml', '--memory', '4'], 'with its unit'],
  [['run', 'm.yaml', '--shard', '3/2'], 'no shard 3/2'],
  [['run', 'm.yaml', '--out'], '--out needs a value'],
  [['run', 'm.yaml', 'redis://:secret@localhost'], 'redis://:***@localhost'],
  [['convert', 'a.ply'], '--to'],
  [['convert', 'a.ply', '--to', 'slapspalt'], 'Did you mean "slapsplat"'],
  [['convert', 'a.ply', '--to', 'quads,dmi'], 'No kind of input'],
  [['convert', 'a.ply', '--to', 'slapsplat', '--set', 'sh=true'], '"slapsplat.sh"'],
  [['convert', 'a.ply', '--to', 'slapsplat', '--set', 'slapsplat.sh=maybe'], 'slapsplat.sh should be true or false'],
  [['convert', 'none.ply', '--to', 'quads'], 'no such file'],
];

test('a wrong command line exits 2 and says what is wrong', async () => {
  const box = sandbox({ 'a.ply': capture(5) });
  for (const [args, message] of WRONG) {
    const { code, stderr } = await box.vrkiln(...args);
    assert.is(code, 2, args.join(' '));
    assert.match(stderr, message);
  }
  assert.not(existsSync(box.path('out')));
});

test('convert expands patterns itself, tells kinds by content, and writes straight into the folder', async () => {
  const box = sandbox({ 'in/splats.bin': capture(50), 'in/model.bin': TRIANGLE, 'in/noise.bin': 'hello' });
  const { code, stdout } = await box.vrkiln(
    'convert',
    'in/*.bin',
    '--to',
    'png',
    '--out',
    'o',
    '--set',
    'png.width=40',
    '--json',
  );
  const kinds = JSON.parse(stdout).assets.map(({ stats, error }) => stats.kind ?? error.code);
  assert.equal([code, kinds], [1, ['model', 'unknown-format', 'splats']]);
  assert.equal(
    filesIn(box.path('o')).filter((name) => name.endsWith('.png')),
    ['model.bin.png', 'splats.bin.png'],
  );
  assert.is(box.read('o/model.bin.png').readUInt32BE(16), 40);
});

test('inspect prints JSON alone, or names the file that is wrong', async () => {
  const box = sandbox({ 'a.ply': capture(50), 'short.ply': capture(50).subarray(0, 900) });
  const { kind, splats, shDegree } = JSON.parse((await box.vrkiln('inspect', 'a.ply', '--json')).stdout);
  assert.equal([kind, splats, shDegree], ['splats', 50, 0]);
  const { code, stdout, stderr } = await box.vrkiln('inspect', 'short.ply');
  assert.equal([code, stdout], [1, '']);
  assert.match(stderr, /^short\.ply/);
});

test('init writes a manifest that finds what is in the folder, and overwrites none', async () => {
  const inputs = { 'lib/#1 [new]: "撮影"/deep/a.PLY': capture(5), 'lib/t.obj': TRIANGLE };
  const box = sandbox({ ...inputs, 'lib/package.json': '{}', 'lib/notes.txt': 'hello' });
  assert.is((await box.vrkiln('init', 'lib')).code, 0);
  const { assets } = JSON.parse((await box.vrkiln('run', 'lib/vrkiln.yaml', '--dry-run', '--json')).stdout);
  assert.equal(
    assets.map(({ input }) => `lib/${input}`),
    Object.keys(inputs),
  );
  assert.is((await box.vrkiln('init', 'lib')).code, 2);
});

test('doctor passes here, and says what to install when there is no adapter', async () => {
  const box = sandbox();
  assert.is((await box.vrkiln('doctor')).code, 0);
  const { code, stdout } = await box.start(['doctor'], { env: { VRKILN_ADAPTER: 'none' } }).done;
  assert.is(code, 1);
  assert.match(stdout, /FAILED +GPU adapter: .*libegl1/s);
});

test('the JSON Schema accepts what the validator does, and refuses a misspelt key', async () => {
  const { fromJSONSchema } = await import('zod');
  const schema = fromJSONSchema(JSON.parse(readFileSync(distFile('manifest.schema.json'), 'utf8')));
  const manifest = (png) => ({
    jobs: { j: { splats: ['a', '!b'], outputs: { png, quads: null }, overrides: { a: { minOpacity: 0 } } } },
  });
  assert.ok(schema.safeParse(manifest({ width: 5 })).success);
  assert.not(schema.safeParse(manifest({ widht: 5 })).success);
});

test.run();
