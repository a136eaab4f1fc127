import { setTimeout as sleep } from 'node:timers/promises';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { sandbox } from '../support/sandbox.ts';
import { unityPackage } from '../worlds/support.ts';
import { guidOf, packageOf, zip } from './support.ts';

const test = suite('packages that are sold together');

const project = new ProjectWriter();
const prefab = new SceneWriter();
prefab.object('Body', { mesh: shape('cube'), materials: [project.material('Felt', [1, 0, 0, 1])] });
project.add('Avatar.prefab', String(prefab));
const part = (pattern) =>
  unityPackage(Object.fromEntries(Object.entries(project.files).filter(([name]) => pattern.test(name))));
const [AVATAR, MATERIALS] = [await part(/Avatar/), await part(/Felt/)];
const OTHER = packageOf([[guidOf(1), 'Assets/a', '']]);

/** Fails the run if it opens an archive. */
const NO_OPENING = `const fs = require('node:fs');
for (const [holder, name] of [[fs, 'openSync'], [fs.promises, 'open']]) {
  const open = holder[name];
  holder[name] = (path, ...rest) => (/\\.(zip|unitypackage)$/.test(path) ? process.exit(9) : open(path, ...rest));
}`;

async function run(box, env) {
  // A file's stamp is trusted once it is a moment old.
  await sleep(50);
  const { code, stdout, stderr } = await box.start(['run', 'm.yaml', '--json'], { env }).done;
  assert.is(code, 0, stderr);
  return JSON.parse(stdout).assets.map(({ status, warnings }) => [
    status,
    warnings.some(({ code }) => code === 'missing-material'),
  ]);
}

const library = (input, files) =>
  sandbox({ ...files, 'm.yaml': `jobs:\n  j: { models: ${input}, outputs: [glb] }\n`, 'guard.cjs': NO_OPENING });

const runUnopened = (box) => run(box, { NODE_OPTIONS: '--require ./guard.cjs' });

test('a package finds its materials in its zip, which is then checked unopened', async () => {
  const files = { 'PC/Avatar.unitypackage': AVATAR, 'Common/M.unitypackage': MATERIALS };
  const box = library('a.zip', { 'a.zip': zip(files) });
  assert.equal(await run(box), [['built', false]]);
  assert.equal(await runUnopened(box), [['cached', false]]);
});

test('in a folder, only the package that it needs makes it stale', async () => {
  const box = library('Avatar.unitypackage', { 'Avatar.unitypackage': AVATAR, 'Broken.unitypackage': '\x1f' });
  assert.equal(await run(box), [['built', true]]);
  box.write('Other.unitypackage', OTHER);
  assert.equal(await run(box), [['cached', true]]);
  assert.equal(await runUnopened(box), [['cached', true]]);
  box.write('Materials.unitypackage', MATERIALS);
  assert.equal(await run(box), [['built', false]]);
  assert.equal(await runUnopened(box), [['cached', false]]);
});

test('init lists zips and packages, and names what it passed over', async () => {
  const inputs = { 'shop/A.unitypackage': AVATAR, 'shop/b.zip': zip({ 'A.unitypackage': AVATAR }) };
  const others = { 'shop/[M].unitypackage': MATERIALS, 'shop/notes.zip': zip({ a: '' }), 'b.blend': '', 'c.rar': '' };
  const box = sandbox({ ...inputs, ...others });
  const { stderr } = await box.vrkiln('init');
  for (const name of Object.keys(others)) assert.match(stderr, `Passed over ${name} (`);
  assert.match(box.text('vrkiln.yaml'), 'outputs: [portrait, csv, atlas]');
  box.write('shop/later/c.zip', inputs['shop/b.zip']);
  const { assets } = JSON.parse((await box.vrkiln('run', 'vrkiln.yaml', '--dry-run', '--json')).stdout);
  assert.equal(
    assets.map(({ input }) => input).filter((input) => input !== '.'),
    [...Object.keys(inputs), 'shop/later/c.zip'],
  );
});

test.run();
