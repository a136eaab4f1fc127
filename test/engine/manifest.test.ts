import { existsSync, symlinkSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { UsageError } from '../../src/core/errors.ts';
import { likelyName } from '../../src/core/near-names.ts';
import { prepareRun } from '../../src/engine/prepare-run.ts';
import { sandbox } from '../support/sandbox.ts';

function plan(manifest, names = ['captures/a.ply'], options = {}) {
  const box = sandbox({ 'm.yaml': manifest, ...Object.fromEntries(names.map((name) => [name, ''])) });
  return prepareRun(box.path('m.yaml'), options);
}

const job = (inputs, more = '') => `jobs:\n  j:\n    splats: ${inputs}\n    outputs: [png]\n${more}`;
const namesOf = async (...args) => (await plan(...args)).assets.map(({ assetPath }) => assetPath);
const optionsOf = (asset, output) => asset.steps.find((step) => step.output === output)?.options;

const MISTAKES = [
  ['a misspelt job key', job('captures/a.ply', '    minOpacty: 0.1\n'), /:5:5: jobs\.j\.minOpacty .*"minOpacity"/],
  ['a misspelt kind', 'jobs:\n  j:\n    splat: a\n    outputs: []\n', /:3:5: .*Did you mean "splats"/],
  ['a misspelt top key', `defualts: {}\n${job('captures/a.ply')}`, /:1:1: .*"defaults"/],
  ['a misspelt output', 'jobs:\n  j:\n    splats: a\n    outputs: [png, slapspalt]\n', /:4:20: .*"slapsplat"/],
  ['a misspelt output option', 'jobs:\n  j:\n    splats: a\n    outputs:\n      png: {widht: 3}\n', /:5:13: .*"width"/],
  ['a misspelt default', `defaults:\n  png: { heigth: 2 }\n${job('captures/a.ply')}`, /:2:10: .*"height"/],
  ['a wrong type', 'jobs:\n  j:\n    splats: a\n    outputs:\n      png: {width: big}\n', /:5:20: .*number.*"big"/],
  ['a value out of range', job('captures/a.ply', '    minOpacity: 30\n'), /:5:17: .*at most 1/],
  ['a mistake behind a merge key', `x-a: &a\n  minOpacty: 1\n${job('captures/a.ply', '    <<: *a\n')}`, /:2:3: /],
  ['no outputs', 'jobs:\n  j:\n    splats: captures/a.ply\n', /:2:3: jobs\.j\.outputs .*missing/],
  ['two kinds', job('a', '    models: b\n'), /:5:5: .*two jobs/],
  ['a repeated key', job('a', '    splats: b\n'), /:5:5: .*unique/],
  ['a pattern that matches nothing', job('[captures/a.ply, "nope/*.ply"]'), /:3:30: .*matches nothing/],
  ['exclusions that leave nothing', job('[captures/*.ply, "!captures"]'), /:3:13: .*exclusions/],
  [
    'an override that matches nothing',
    job('captures/*.ply', '    overrides:\n      a.ply: {}\n'),
    /:6:7: .*captures\/a\.ply/,
  ],
  ['an unquoted star', job('*.ply'), /:3:13: .*Quote a pattern/],
  ['an unquoted exclusion', job('\n      - !old/a.ply'), /:4:9: .*Quote a pattern/],
  ['backslashes in double quotes', job('"captures\\scans\\a.ply"'), /:3:\d+: .*single quotes/],
  ['backslashes that make an escape', job('"captures\\a.ply"'), /:3:13: .*single quotes/],
  ['a job name that leaves out', 'jobs:\n  ../up:\n    splats: a\n    outputs: []\n', /:2:3: .*folder/],
  ['an alias inside its own anchor', job('a', '    up: &up [*up]\n'), /:5:14: .*own anchor/],
  ['very many mistakes', job('a', Array.from({ length: 150 }, (_, n) => `    k${n}: 1\n`).join('')), /And 50 more/],
  ['a glob past the length limit', job('a*'.repeat(50_000)), /32000 characters/],
  ['a non-breaking space in a list', job('[captures/a.ply,\u00a0b.ply]'), /:3:29: .*non-breaking space/],
  ['a key that is near no other', job('captures/a.ply', '    zoom: 1\n'), /key\. The choices/],
  ['an empty file', '', /:1:1: jobs .*missing/],
  ['UTF-16', Buffer.from('\ufeffjobs: {}', 'utf16le'), /not UTF-8/],
  ['a glob inside out', `out: captures\n${job('captures/*.ply')}`, /inside the output folder/],
  ['a manifest past the size limit', '#'.repeat(9 * 2 ** 20), /8 MB limit/],
  ['nesting past any use', `jobs: ${'['.repeat(20_000)}`, /m\.yaml:1:/],
  [
    'aliases that multiply',
    `x-0: &a0 [1]\n${Array.from({ length: 30 }, (_, n) => `x-${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]\n`).join('')}`,
    /alias/i,
  ],
];

for (const [what, manifest, expected] of MISTAKES) {
  test(`refuses ${what}`, async () => {
    const error = await plan(manifest).catch((thrown) => thrown);
    assert.instance(error, UsageError);
    assert.match(error.message, expected);
  });
}

test('a wrong manifest exits 2 before anything is written', async () => {
  const box = sandbox({ 'm.yaml': job('none/*.ply') });
  const { code, stdout, stderr } = await box.vrkiln('run', 'm.yaml', '--json');
  assert.equal([code, stdout, existsSync(box.path('out'))], [2, '', false]);
  assert.match(stderr, /^m\.yaml:3:13: /);
});

test('names are paths below the fixed folders, in any letter case', async () => {
  const files = ['Captures/A.PLY', 'Captures/deep/b.ply', 'Captures/._b.ply', 'Captures/old/c.ply', 'Captures/d.txt'];
  assert.equal(await namesOf(job('["captures/**/*.{ply,spz}", "!captures/old/**"]'), files), [
    'j/A.PLY',
    'j/deep/b.ply',
  ]);
  assert.equal(await namesOf(job('captures/deep/b.ply'), files), ['j/b.ply']);
});

test('inputs that would share a name are named from their common folder', async () => {
  const files = ['in/x/a.ply', 'in/y/A.ply', 'in/y/b.ply'];
  assert.equal(await namesOf(job('[in/x/*.ply, in/y/*.ply]'), files), ['j/x/a.ply', 'j/y/A.ply', 'j/y/b.ply']);
});

test('globs never match inside out, and survive a loop of links', async () => {
  const box = sandbox({ 'm.yaml': job('"**/*.ply"'), 'in/a.ply': '', 'out/j/a.ply.quads.ply': '' });
  symlinkSync(box.path(), box.path('in/loop'), 'junction');
  const { assets } = await prepareRun(box.path('m.yaml'), {});
  assert.equal(
    assets.map(({ input }) => input),
    ['in/a.ply'],
  );
});

test('a manifest as people save it', async () => {
  const manifest = [
    '\ufeffcommon: &common',
    '  outputs: {png: , quads: true}',
    'jobs:',
    '  2027.10:',
    '    <<: *common',
    '    splats:',
    '      - .\\撮影 [2027]\\*.ply',
    "      - 'other\\scan (1) [old].ply'",
    '      - other/**/copy (*).ply',
    '      - cafe\u0301/*.ply',
  ].join('\r\n');
  const files = ['撮影 [2027]/庭 1.ply', 'other/scan (1) [old].ply', 'other/copy (2).ply', 'caf\u00e9/x.ply'];
  const { assets } = await plan(manifest, files);
  assert.equal(
    assets.map(({ input }) => input),
    files,
  );
  assert.equal([assets[0].job, assets[0].steps.map(({ output }) => output)], ['2027.10', ['png', 'quads', 'stats']]);
});

test('a manifest as it is pasted', async () => {
  const clean = job('captures/a.ply');
  for (const text of [
    clean.replaceAll('\n', '\r'),
    clean.replaceAll(' ', '\u00a0'),
    clean.replaceAll('  ', '\u3000'),
    `\`\`\`yaml\r\n${clean}\`\`\`\r\n`,
    `Here it is:\n\n\`\`\`yaml\n${clean}\`\`\`\nThen:\n\`\`\`sh\nvrkiln run\n\`\`\`\n`,
  ]) {
    assert.equal(await namesOf(text), ['j/a.ply']);
  }
  assert.equal(await namesOf(job('a\u00a0b.ply'), ['a\u00a0b.ply']), ['j/a\u00a0b.ply']);
});

test('only a near name is suggested', () => {
  const names = ['up', 'rotate', 'maxSplats', 'minOpacity', 'png.width', 'png.style'];
  const expected = {
    budget: undefined,
    id: undefined,
    'png.sky': undefined,
    pu: 'up',
    rotation: 'rotate',
    rotat: 'rotate',
    maxsplat: 'maxSplats',
    opacity: 'minOpacity',
    'png.widht': 'png.width',
  };
  for (const [typed, right] of Object.entries(expected)) assert.is(likelyName(typed, names), right, typed);
});

test('overrides go over the job, which goes over the defaults', async () => {
  const manifest = `
defaults:
  png: { width: 100, height: 50, style: brush }
jobs:
  j:
    splats: c/*.ply
    minOpacity: 0.5
    outputs: { png: { height: 60 } }
    overrides:
      c/b*.ply: { minOpacity: 0.1, outputs: { png: { yaw: 20 }, quads: {} } }
      c/b2.ply: { outputs: { png: false } }
  m:
    models: c/m.obj
    outputs: png
`;
  const [a, b1, b2, model] = (await plan(manifest, ['c/a.ply', 'c/b1.ply', 'c/b2.ply', 'c/m.obj'])).assets;
  const { width, height, yaw, style } = optionsOf(b1, 'png');
  assert.equal([width, height, yaw, style], [100, 60, 20, 'brush']);
  assert.equal([a.options.minOpacity, b1.options.minOpacity, b2.options.minOpacity], [0.5, 0.1, 0.1]);
  assert.equal([optionsOf(a, 'quads'), optionsOf(b2, 'quads'), optionsOf(b2, 'png')], [undefined, {}, undefined]);
  assert.equal([optionsOf(model, 'png').width, optionsOf(model, 'png').style], [100, undefined]);
});

test('--only takes an input, a file name or a job', async () => {
  const files = ['c/a.ply', 'c/sub/b [1].ply'];
  const only = (glob) => namesOf(job('c/**/*.ply'), files, { only: [glob] });
  assert.equal(await only('c\\sub\\*'), ['j/sub/b [1].ply']);
  assert.equal(await only('A.ply'), ['j/a.ply']);
  assert.is((await only('j')).length, 2);
  assert.instance(await only('z*').catch((error) => error), UsageError);
});

test('shards split the assets, and a new asset moves no other', async () => {
  const files = Array.from({ length: 60 }, (_, index) => `c/${index}.ply`);
  const shardsOf = (names) =>
    Promise.all([1, 2, 3].map((index) => namesOf(job('c/*.ply'), names, { shard: { index, count: 3 } })));
  const before = await shardsOf(files);
  assert.equal(before.flat().sort(), files.map((name) => name.replace('c/', 'j/')).sort());
  assert.ok(before.every((shard) => shard.length >= 10));
  const after = await shardsOf([...files, 'c/00.ply']);
  assert.equal(
    after.map((shard) => shard.filter((name) => name !== 'j/00.ply')),
    before,
  );
});

test.run();
