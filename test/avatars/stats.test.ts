import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sandbox } from '../support/sandbox.ts';
import { flatImage, open, rounded, squareGltf } from './support.ts';

const test = suite('model stats');

test('bounds are as saved, and height is as stood up', async () => {
  const file = await sampleAvatarFbx({ triangles: 9000, height: 1.5, orientation: 'lying', textureSize: 64 });
  const { stdout } = await sandbox({ 'a.fbx': file }).vrkiln('inspect', 'a.fbx', '--json');
  const { bounds, height, meshes, materialSlots, textures, rank } = JSON.parse(stdout);
  assert.ok(Math.abs(height - 1.5) < 0.03);
  assert.equal(rounded([bounds.max[2] - bounds.min[2]]), rounded([height]));
  assert.equal(
    [meshes, materialSlots, textures, rank.pc, rank.mobile, rank.estimate],
    [2, 2, 2, 'Good', 'Medium', true],
  );
});

test("texture memory follows Unity's defaults, and then the texture's .meta", async () => {
  const box = sandbox({ 'a.gltf': squareGltf({ image: 'a.jpg' }), 'a.jpg': await flatImage('red', 1000, 'jpeg') });
  const memory = async () => (await open(box.path('a.gltf'))).stats.textureMemory;
  assert.is(await memory(), Math.round((1024 * 1024 * 0.5 * 4) / 3));
  const settings = '  - buildTarget: DefaultTexturePlatform\n    maxTextureSize: 256\n    textureCompression: 0\n';
  box.write('a.jpg.meta', `fileFormatVersion: 2\nTextureImporter:\n  platformSettings:\n${settings}`);
  assert.is(await memory(), Math.round((256 * 256 * 4 * 4) / 3));
});

test('damaged models fail by themselves, each with its cause', async () => {
  const good = await sampleAvatarFbx({ triangles: 2000, textureSize: 0 });
  const erased = { alphaMode: 'MASK', alphaCutoff: 0.9 };
  const box = sandbox({
    'm.yaml': 'jobs: { a: { models: "in/*.{fbx,gltf}", outputs: { png: { width: 32, height: 32 } } } }',
    'in/1.fbx': good,
    'in/2.fbx': good.subarray(0, good.length >> 1),
    'in/3.fbx': '',
    'in/4.fbx': 'version https://git-lfs.github.com/spec/v1\n',
    'in/5.fbx': '<html>Not found</html>',
    'in/6.gltf': squareGltf({ image: 'faint.png', material: erased }),
    'in/faint.png': await flatImage({ r: 9, g: 9, b: 9, alpha: 0.1 }),
  });
  const { assets } = JSON.parse((await box.vrkiln('run', 'm.yaml', '--json')).stdout);
  const [whole, cut, ...others] = assets.map(({ error }) => error?.code);
  assert.is(whole, undefined);
  assert.match(cut, /truncated|fbx/);
  assert.equal(others, ['empty-file', 'lfs-pointer', 'unknown-format', 'nothing-drawn']);
});

test.run();
