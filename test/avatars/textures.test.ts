import { statSync } from 'node:fs';
import sharp from 'sharp';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { samplePixels } from '../../src/cli/samples/texture.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { failureOf, flatImage, gltf, open, SQUARE, squareGltf } from './support.ts';

const test = suite('model textures');
const [RED, BLUE] = await Promise.all([flatImage('red'), flatImage('blue')]);
const MODEL = 'library/Mika/Models/mika.gltf';
const firstTexel = ({ mesh }) => [...(mesh.batches[0].material.texture?.pixels.subarray(0, 3) ?? [])];
const openWith = (image, files, material) =>
  open(sandbox({ [MODEL]: squareGltf({ image, material }), ...files }).path(MODEL));

const FOUND = {
  "the author's drive": ['D:\\work\\Body.png', 'library/Mika/Models/Body.png'],
  'another letter case and extension': ['body.psd', 'library/Mika/Models/BODY.PNG'],
  'a sibling folder': ['body.png', 'library/Mika/Textures/Skin/body.png'],
  'a texture folder two levels up': ['body.png', 'library/Textures/body.png'],
  "Blender's numbered copy": ['body.png.001', 'library/Mika/Models/mika.fbm/body.png'],
  'another Unicode form': ['\u30dc\u30c7\u30a3.png', 'library/Mika/Models/\u30db\u3099\u30c6\u3099\u30a3.png'],
};
for (const [trait, [name, path]] of Object.entries(FOUND)) {
  test(`a texture is found despite ${trait}`, async () => {
    const opened = await openWith(name, { [path]: RED });
    assert.equal([firstTexel(opened), opened.warnings], [[255, 0, 0], []]);
  });
}

test('a converted copy is used in place of a format that is not read', async () => {
  const files = { 'library/Mika/Models/body.dds': 'DDS |', 'library/Mika/Models/body.png': RED };
  assert.equal(firstTexel(await openWith('body.dds', files)), [255, 0, 0]);
});

test('of several with its name, the one in the folder that the model names wins', async () => {
  const files = { 'library/Mika/Textures/Blue/body.png': BLUE, 'library/Mika/Textures/Red/body.png': RED };
  assert.equal(firstTexel(await openWith('C:/x/red/body.png', files)), [255, 0, 0]);
});

test("another avatar's texture is not taken, and the missing one is named", async () => {
  const files = {
    'Mika/mika.gltf': squareGltf({ image: 'body.png' }),
    'Rin/rin.fbx': '',
    'Rin/Textures/body.png': BLUE,
  };
  const opened = await open(sandbox(files).path('Mika/mika.gltf'));
  assert.equal(firstTexel(opened), []);
  assert.equal(
    opened.warnings.map(({ code }) => code),
    ['missing-texture'],
  );
  assert.match(opened.warnings[0].message, 'body.png');
});

test('a corrupt texture is named in a warning', async () => {
  const jpeg = await sharp(samplePixels(256), { raw: { width: 256, height: 256, channels: 3 } })
    .jpeg()
    .toBuffer();
  const png = await sharp(jpeg).png().toBuffer();
  const scratched = (file) => Buffer.from(file).fill(0x55, file.length >> 1, (file.length >> 1) + 600);
  for (const file of [png.subarray(0, 900), scratched(png), scratched(jpeg), Buffer.from('no image')]) {
    const { warnings } = await openWith('body.png', { 'library/Mika/Models/body.png': file });
    assert.is(warnings.length, 1);
    assert.match(warnings[0].message, 'body.png');
  }
});

test('a texture is reduced to what the picture can show', async () => {
  const box = sandbox({ 'a.gltf': squareGltf({ image: 'a.png' }), 'a.png': await flatImage('red', 2048) });
  for (const [height, side] of [
    [120, 128],
    [500, 512],
    [4000, 2048],
  ]) {
    const { mesh } = await open(box.path('a.gltf'), {}, { width: height, height });
    assert.is(mesh.batches[0].material.texture.width, side);
  }
});

test('alpha cuts out where the format has no alpha mode, unless that would erase the model', async () => {
  const alphaOf = async (alpha) => {
    const box = sandbox({
      'a.obj': 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3',
      'a.mtl': 'newmtl a\nmap_Kd a.png',
      'a.png': await flatImage({ r: 9, g: 9, b: 9, alpha }),
    });
    return (await open(box.path('a.obj'))).mesh.batches[0].material.alpha;
  };
  assert.is(await alphaOf(0.7), 'cutout');
  assert.is(await alphaOf(0.2), 'opaque');
});

test("glTF's alpha mode is followed, and a material that leaves it out is opaque", async () => {
  const alphaOf = async (alpha, alphaMode) => {
    const files = { 'library/Mika/Models/a.png': await flatImage({ r: 9, g: 9, b: 9, alpha }) };
    return (await openWith('a.png', files, { alphaMode })).mesh.batches[0].material.alpha;
  };
  assert.is(await alphaOf(0.7), 'opaque');
  assert.is(await alphaOf(0.7, 'MASK'), 'cutout');
  assert.is(await alphaOf(0.7, 'OPAQUE'), 'opaque');
  assert.is(await alphaOf(0.2, 'BLEND'), 'blend');
});

test('meshes with no material get different colours', async () => {
  const file = gltf((add) => ({
    nodes: [{ mesh: 0 }, { mesh: 0 }],
    meshes: [{ primitives: [{ mode: 5, attributes: { POSITION: add(SQUARE, 3) } }] }],
  }));
  const [first, second] = (await open(sandbox({ 'a.gltf': file }).path('a.gltf'))).mesh.batches;
  assert.not.equal(first.material.color, second.material.color);
});

test('where the format has no culling, an inside-out black shell is an outline and hides its back faces', async () => {
  const outward = ['1 2 3', '1 4 2', '1 3 4', '2 4 3'];
  const culled = async (shell) => {
    const faces = (list) => list.map((face) => `f ${face}\n`).join('');
    const box = sandbox({
      'a.obj': `mtllib a.mtl\nv 1 1 1\nv 1 -1 -1\nv -1 1 -1\nv -1 -1 1\nusemtl a\n${faces(outward)}usemtl b\n${faces(shell)}`,
      'a.mtl': 'newmtl a\nKd 1 1 1\nnewmtl b\nKd 0 0 0',
    });
    return (await open(box.path('a.obj'))).mesh.batches.map(({ material }) => material.frontOnly === true);
  };
  assert.equal(await culled(outward.map((face) => [...face].reverse().join(''))), [false, true]);
  assert.equal(await culled(outward), [false, false]);
});

test('materialTextures replaces a texture, and lists near names for a wrong one', async () => {
  const box = sandbox({ 'a.gltf': squareGltf({ image: 'gone.png' }), 'a=b.png': BLUE });
  const openAs = (materialTextures) => open(box.path('a.gltf'), { materialTextures });
  for (const option of [{ Skin: box.path('a=b.png') }, [`Skin=${box.path('a=b.png')}`]]) {
    const opened = await openAs(option);
    assert.equal([firstTexel(opened), opened.warnings], [[0, 0, 255], []]);
  }
  assert.match((await failureOf(openAs('Skim=a.png'))).message, /"Skim".*"Skin"/);
  assert.is((await failureOf(openAs({ Skin: box.path('gone.png') }))).code, 'missing-file');
});

test('only the texture that is used rebuilds a picture, and it rebuilds no mesh', async () => {
  const box = sandbox({
    'm.yaml': 'jobs: { a: { models: in/a.gltf, outputs: { png: { width: 32, height: 32 }, unitymesh: {} } } }',
    'in/a.gltf': squareGltf({ image: 'body.png' }),
  });
  const run = async () => JSON.parse((await box.vrkiln('run', 'm.yaml', '--json')).stdout).assets[0];
  const meshTime = () => statSync(box.path('out/a/a.gltf.unm')).mtimeMs;
  assert.is((await run()).warnings[0].code, 'missing-texture');
  const [flat, builtAt] = [box.read('out/a/a.gltf.png'), meshTime()];
  box.write('in/Textures/other.png', BLUE);
  assert.is((await run()).status, 'cached');
  box.write('in/Textures/body.png', RED);
  assert.equal((await run()).warnings, []);
  assert.not.ok(flat.equals(box.read('out/a/a.gltf.png')));
  assert.is(meshTime(), builtAt);
});

withShared(test)("a .meta's remap gives the .mat's texture", async () => {
  const { mesh, warnings } = await open(shared('corpus/avatars/fbx-oo-nyan/Assets/oO-nyan/models/oO-nyan.fbx'));
  assert.equal(warnings, []);
  assert.ok(mesh.batches.every(({ material }) => material.texture));
});

test.run();
