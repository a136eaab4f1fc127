import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { dryRun } from '../../src/engine/dry-run.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { readImage } from '../../src/files/images.ts';
import { readModel } from '../../src/files/read-model.ts';
import { flatImage, squareGltf } from '../avatars/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertRefusal, guidOf, within, zip } from './support.ts';

const test = suite('what a file may reach');
// Windows lets only administrators make links to files.
const withLinks = process.platform === 'win32' ? test.skip : test;
const PHOTO = await flatImage('red');
const OBJ = 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';

const objIn = (folder, texture) => ({ [`${folder}/a.obj`]: OBJ, [`${folder}/a.mtl`]: `newmtl a\nmap_Kd ${texture}` });

function link(box, name, target) {
  mkdirSync(dirname(box.path(name)), { recursive: true });
  symlinkSync(box.path(target), box.path(name));
}

/** The texture's file, or else the code of the warning. */
async function textureOf(box, model, allow) {
  const { value, warnings } = await standalone({ base: box.path(), allow }, async (context) => {
    const [{ texture }] = (await readModel(box.path(model), context)).materials;
    return texture && readImage(texture.image, context)?.name;
  });
  return value ?? warnings[0].code;
}

const CASES = [
  ['../../Pictures/me.png', 'Pictures/me.png', 'outside-folder'],
  ['C:\\Pictures\\me.png', 'Pictures/me.png', 'outside-folder'],
  ['../me.png', 'Downloads/me.png', 'outside-folder'],
  ['me.png', 'Downloads/Holiday/me.png', 'missing-texture'],
  ['../Contexts/me.png', 'Downloads/Contexts/me.png', 'outside-folder'],
  ['.private/me.png', 'Downloads/A/.private/me.png', 'outside-folder'],
  ['deep/down/and/further/on/me.png', 'Downloads/A/deep/down/and/further/on/me.png'],
  ['../Textures/me.png', 'Downloads/Textures/me.png'],
  ['me.png', 'Downloads/BodyTex/Red/me.png'],
  ['../../sourceimages/me.png', 'sourceimages/me.png'],
];
for (const [name, path, result = path] of CASES) {
  test(`"${name}" with a file at ${path} gives ${result}, and the file once its folder is allowed`, async () => {
    const box = sandbox({ ...objIn('Downloads/A', name), [path]: PHOTO });
    assert.is(await textureOf(box, 'Downloads/A/a.obj'), result);
    assert.is(await textureOf(box, 'Downloads/A/a.obj', [dirname(path)]), path);
  });
}

test('an absolute path, a material library and a buffer are held to the same', async () => {
  const box = sandbox({ 'Private/me.png': PHOTO, 'Private/a.mtl': 'newmtl a', 'Private/key': Buffer.alloc(48) });
  for (const [name, text] of Object.entries(objIn('x/y/z', box.path('Private/me.png')))) box.write(name, text);
  box.write('x/b.obj', OBJ.replace('a.mtl', '../Private/a.mtl'));
  box.write('x/c.gltf', String(squareGltf()).replace(/data:[^"]+/, '../Private/key'));
  assert.is(await textureOf(box, 'x/y/z/a.obj'), 'outside-folder');
  assert.is(await textureOf(box, 'x/b.obj'), 'outside-folder');
  await assertRefusal(() => textureOf(box, 'x/c.gltf'), 'outside-folder', /add "Private" to "allow".*--allow/);
});

test('all of a Unity project or a zip is in reach, and nothing around it', async () => {
  const files = { ...objIn('P/Assets/a/b/c', '../../../Skin/me.png'), 'P/Assets/Skin/me.png': PHOTO };
  const box = sandbox({ ...files, 'P/ProjectSettings/x': '', 'p.zip': zip(files), 'me.png': PHOTO });
  box.write('q.zip', zip(objIn('q', '../../me.png')));
  assert.is(await textureOf(box, 'P/Assets/a/b/c/a.obj'), 'P/Assets/Skin/me.png');
  assert.is(await textureOf(box, 'p.zip/P/Assets/a/b/c/a.obj'), 'p.zip/P/Assets/Skin/me.png');
  assert.is(await textureOf(box, 'q.zip/q/a.obj'), 'outside-folder');
  assert.is(await textureOf(box, 'q.zip/q/a.obj', ['.']), 'me.png');
});

withLinks('a link leads no further than a path', async () => {
  for (const [name, at, target] of [
    ['me.png', 'A/FBX/me.png', 'Pictures/me.png'],
    ['more/me.png', 'A/FBX/more', 'Pictures'],
    ['me.png', 'A/Textures', 'Pictures'],
  ]) {
    const box = sandbox({ ...objIn('A/FBX', name), 'Pictures/me.png': PHOTO });
    link(box, at, target);
    assert.is(await textureOf(box, 'A/FBX/a.obj'), 'outside-folder');
  }
  const box = sandbox({ ...objIn('Disk/A', 'me.png'), 'Disk/A/me.png': PHOTO });
  link(box, 'Library/A', 'Disk/A');
  assert.is(await textureOf(box, 'Library/A/a.obj'), 'Library/A/me.png');
});

withLinks('nor does a link that stands for an asset of a project', async () => {
  await within({ 'P/Assets/t.png.meta': `guid: ${guidOf(1)}`, 'me.png': PHOTO }, (context, path) => {
    link({ path }, 'P/Assets/t.png', 'me.png');
    assert.is(context.findGuid([path('P/Assets')], guidOf(1)), null);
    assert.equal(context.findFiles(path('P/Assets'), { extensions: ['.png'], depth: 1 }), []);
    assert.match([...context.footprint.warnings.keys()].join(), 'outside-folder');
  });
});

for (const model of ['b.unitypackage', 'b.blend', 'b.pmx', 'b.fbx']) {
  test(`the texture beside ${model} is not another model's`, async () => {
    const files = { ...objIn('A', 'body.png'), [`B/${model}`]: '', 'B/body.png': PHOTO };
    const box = sandbox({ ...files, 'both.zip': zip(files) });
    assert.is(await textureOf(box, 'A/a.obj'), 'missing-texture');
    assert.is(await textureOf(box, 'both.zip/A/a.obj'), 'missing-texture');
  });
}

test('a photo stays out of a GLB until the manifest or the command line allows its folder', async () => {
  const job = 'jobs:\n  j: { models: Downloads/A/a.obj, outputs: [glb] }\n';
  const box = sandbox({ ...objIn('Downloads/A', '../../Pictures/me.png'), 'Pictures/me.png': PHOTO, 'm.yaml': job });
  const holdsPhoto = async (...flags) => {
    await box.vrkiln('run', 'm.yaml', ...flags);
    return box.read('out/j/a.obj.glb').includes(PHOTO);
  };
  assert.equal([await holdsPhoto(), await holdsPhoto('--allow', 'Pictures'), await holdsPhoto()], [false, true, false]);
  box.write('m.yaml', `allow: [Pictures]\n${job}`);
  assert.ok(await holdsPhoto());
});

test("a missing texture depends on no other model's files, and is found when it turns up", async () => {
  const box = sandbox({ 'm.yaml': 'jobs:\n  j: { models: lib/*/a.obj, outputs: [glb] }\n' });
  const add = (folder, hasTexture) => {
    for (const [name, text] of Object.entries(objIn(`lib/${folder}`, 'body.png'))) box.write(name, text);
    if (hasTexture) box.write(`lib/${folder}/body.png`, PHOTO);
  };
  for (let model = 0; model < 6; model++) add(`m${model}`, model % 2);
  await box.vrkiln('run', 'm.yaml');
  assert.not.match(box.text('out/.vrkiln/assets/j/m0/a.obj.json'), 'm1');
  add('new', true);
  box.write('lib/m2/Textures/BODY.jpg', PHOTO);
  const { assets } = await dryRun(box.path('m.yaml'));
  assert.equal(
    assets.filter(({ reasons }) => reasons.glb).map(({ input }) => input),
    ['lib/m2/a.obj', 'lib/new/a.obj'],
  );
});

test.run();
