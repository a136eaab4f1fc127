import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { dataUri, flatImage, gltf, SQUARE, squareGltf } from '../avatars/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { loadScene, refusal } from '../worlds/support.ts';
import { checkFinite, checkOutput } from './check.ts';
import { build } from './exercise.ts';

const image = dataUri(await flatImage('red'));

/** A skinned, shaped and textured square in which the first number of `spoilt` is `value`. */
function squareWith(spoilt, value) {
  const numbers = (name, sound) => (name === spoilt ? [value, ...sound.slice(1)] : sound);
  const fourTimes = (name, sound) => numbers(name, Array(4).fill(sound).flat());
  return gltf((add) => {
    const attributes = {
      POSITION: add(numbers('position', SQUARE), 3),
      NORMAL: add(fourTimes('normal', [0, 0, 1]), 3),
      TANGENT: add(fourTimes('tangent', [1, 0, 0, 1]), 4),
      TEXCOORD_0: add(fourTimes('uv', [1, 1]), 2),
      COLOR_0: add(fourTimes('color', [1, 1, 1, 1]), 4),
      JOINTS_0: add(new Uint8Array(16), 4),
      WEIGHTS_0: add(fourTimes('weight', [0.5, 0.5, 0, 0]), 4),
    };
    const targets = [{ POSITION: add(numbers('shape', SQUARE), 3) }];
    const extensions = { KHR_texture_transform: { scale: numbers('tiling', [2, 2]) } };
    const bind = numbers('bind', [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    return {
      nodes: [{ mesh: 0, skin: 0 }, { scale: numbers('bone', [1, 1, 1]) }],
      skins: [{ joints: [1], inverseBindMatrices: add(bind, 16) }],
      meshes: [{ primitives: [{ mode: 5, material: 0, attributes, targets }], weights: numbers('shape weight', [1]) }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0, extensions } } }],
      textures: [{ source: 0 }],
      images: [{ uri: image }],
    };
  });
}

async function buildSoundly(file) {
  const box = sandbox({ 'a.gltf': file });
  const outputs = { png: {}, glb: {}, dmi: {}, unitymesh: {}, unitymodel: {} };
  const { stats, written } = await build({ kind: 'models', input: box.path('a.gltf'), outputs, out: box.path('out') });
  checkFinite(stats, 'stats');
  for (const path of written) await checkOutput(path, readFileSync(path));
}

test('an attribute that is no usable number is mended, and every output is valid', async () => {
  for (const spoilt of ['normal', 'tangent', 'uv', 'color', 'weight', 'shape']) {
    for (const value of [NaN, Infinity, 3.4e38]) await buildSoundly(squareWith(spoilt, value));
  }
  for (const spoilt of ['shape weight', 'tiling']) await buildSoundly(squareWith(spoilt, 1e300));
});

test('a bone scaled almost to nothing keeps its bind pose finite', () => buildSoundly(squareWith('bone', 1e-44)));

test('positions, bones and bind poses past mending are refused', async () => {
  for (const spoilt of ['position', 'bone', 'bind']) {
    assert.is((await refusal(buildSoundly(squareWith(spoilt, 3e38)))).code, 'non-finite-vertices', spoilt);
  }
});

test('a world leaves such a mesh out, and says so', async () => {
  const scene = new SceneWriter();
  scene.object('Near', { mesh: shape('cube') });
  scene.object('Far', { mesh: shape('cube'), scale: [3e38, 1, 1] });
  const { names, warnings } = await loadScene(new ProjectWriter(), scene);
  assert.equal(names, ['Near']);
  assert.match(warnings[0].message, '"Far"');
});

test('a damaged or cut-off texture is left out of a GLB', async () => {
  const [png, jpeg] = [await flatImage('red', 64), await flatImage('red', 64, 'jpeg')];
  const changed = Buffer.from(png).fill(0xff, png.length - 40, png.length - 20);
  for (const damaged of [changed, png.subarray(0, -40), jpeg.subarray(0, -30)]) {
    const box = sandbox({ 'a.gltf': squareGltf({ image: dataUri(damaged) }) });
    await build({ kind: 'models', input: box.path('a.gltf'), outputs: { glb: {} }, out: box.path('out') });
    assert.not.ok(box.read('out/asset.glb').includes(damaged));
    await checkOutput('.glb', box.read('out/asset.glb'));
  }
});

test('a glTF version that cannot be printed is refused', async () => {
  assert.is((await refusal(buildSoundly('{"asset":{"version":{"toString":0}}}'))).code, 'bad-gltf');
});

test('a word that every JavaScript object knows is no alpha mode', () =>
  buildSoundly(squareGltf({ material: { alphaMode: 'constructor' } })));

test.run();
