import { readdirSync } from 'node:fs';
import { mat4, vec3 } from 'gl-matrix';
import sharp from 'sharp';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import { fourWeightsOf } from '../../src/data/model/four-weights.ts';
import { createNode, modelOfMesh } from '../../src/data/model/nodes.ts';
import { decodeDmi } from '../../src/formats/dmi/codec.ts';
import { encodeGlb } from '../../src/formats/glb/encode.ts';
import { vertexCountOf } from '../../src/formats/unity-mesh/mesh.ts';
import { decodeUnityMesh } from '../../src/formats/unity-mesh/unm.ts';
import { decodeUnityModel } from '../../src/formats/unity-mesh/unmo.ts';
import { sandbox } from '../support/sandbox.ts';
import { assertSameSurface, assertValidGlb, loadModel } from './compare.ts';

const STOCK_PREFAB_ROTATION = [-0.5043442, 0.4956177, 0.4956177, 0.5043442];
const CORNER = 'v 1 0 0\nv 0 2 0\nv 0 0 3\nvt 0 0\nvt 1 0\nvt 0 1\n';
const faceOf = (material) => `usemtl ${material}\nf 1/1 2/2 3/3\n`;

async function convert(files, outputs, ...settings) {
  const box = sandbox(files);
  const options = settings.flatMap((setting) => ['--set', setting]);
  const { code, stderr } = await box.vrkiln(
    'convert',
    Object.keys(files)[0],
    '--to',
    outputs,
    '--out',
    'out',
    ...options,
  );
  assert.is(code, 0, stderr);
  return {
    ...box,
    stderr,
    written: (pattern) =>
      readdirSync(box.path('out'))
        .filter((name) => pattern.test(name))
        .sort(),
  };
}

const vectorsOf = (values) =>
  Array.from({ length: values.length / 3 }, (_, at) => [...values.subarray(at * 3, at * 3 + 3)]);
const picture = (width, height, channels = 3, alpha = 1) =>
  sharp({ create: { width, height, channels, background: { r: 200, g: 30, b: 30, alpha } } });

test('a mesh stands upright, unmirrored and at true size on the stock prefab, or is Y up on request', async () => {
  const files = { 'corner.obj': CORNER + faceOf('none') };
  const { version, mesh } = decodeDmi((await convert(files, 'dmi')).read('out/corner.obj.exr'));
  assert.is(version, 2);
  const [a, b, c] = [...mesh.indices].map((index) =>
    vec3.transformQuat([], vectorsOf(mesh.positions)[index], STOCK_PREFAB_ROTATION),
  );
  // In Unity the corners are (-1, 0, 0), (0, 2, 0) and (0, 0, 3). The prefab adds a quarter turn about Y.
  assert.equal(
    [a, b, c].map((corner) => corner.map((value) => Math.round(value) + 0)),
    [
      [3, 0, 0],
      [0, 2, 0],
      [0, 0, 1],
    ],
  );
  const normal = vec3.transformQuat([], vectorsOf(mesh.normals)[0], STOCK_PREFAB_ROTATION);
  assert.ok(
    vec3.angle(normal, vec3.cross([], vec3.sub([], b, a), vec3.sub([], c, a))) < 1e-3,
    'the front is clockwise',
  );

  const box = await convert(files, 'dmi', 'dmi.up=y');
  const yUp = decodeDmi(box.read('out/corner.obj.exr')).mesh;
  assert.equal(vectorsOf(yUp.positions), [
    [-1, 0, 0],
    [-0, 2, 0],
    [-0, 0, 3],
  ]);
  assertSameSurface(await loadModel(box.path('corner.obj')), {
    'Y up': await loadModel(box.path('out/corner.obj.exr')),
  });
});

test('textures are written within the download limits, listed by submesh, and found again', async () => {
  const files = {
    'sign.obj': `mtllib sign.mtl\n${CORNER}${['wide', 'kept', 'again', 'lost'].map(faceOf).join('')}`,
    'sign.mtl':
      'newmtl wide\nmap_Kd wide.jpg\nnewmtl kept\nmap_Kd kept.png\nnewmtl again\nmap_Kd ./kept.png\nnewmtl lost\nKd 0 0 1\nmap_Kd lost.png\n',
    'wide.jpg': await picture(4096, 64).jpeg().toBuffer(),
    'kept.png': await picture(8, 8, 4).extend({ top: 4, background: '#0000' }).png().toBuffer(),
  };
  const box = await convert(files, 'dmi,glb', 'dmi.version=3');
  const [part] = box.json('out/sign.obj.dmi.json').parts;
  assert.equal([part.image, part.formatVersion], ['sign.obj.exr', 3]);
  assert.equal(
    part.submeshes.map(({ material, texture, alpha }) => [material, texture, alpha]),
    [
      ['wide', 'sign.obj.texture1.jpg', 'opaque'],
      ['kept', 'sign.obj.texture2.png', 'mask'],
      ['again', 'sign.obj.texture2.png', 'mask'],
      ['lost', null, 'opaque'],
    ],
  );
  assert.equal(part.submeshes[3].colour, [0, 0, 1, 1]);
  assert.match(box.stderr, 'lost.png');
  assert.is((await sharp(box.path('out/sign.obj.texture1.jpg')).metadata()).width, 2048);
  assert.ok(box.read('out/sign.obj.texture2.png').equals(files['kept.png']));
  assert.ok(box.read('out/sign.obj.glb').includes(files['wide.jpg']));
  await assertValidGlb(box.read('out/sign.obj.glb'), 'sign');

  const texturesOf = async () =>
    (await loadModel(box.path('out/sign.obj.exr'))).materials.map(({ texture }) => texture?.image.names[0]);
  assert.equal(
    await texturesOf(),
    part.submeshes.map(({ texture }) => texture ?? undefined),
  );
  box.write('out/sign.obj.dmi.json', '{"parts": 3}');
  assert.equal(await texturesOf(), Array(4).fill(undefined));

  const released = await convert(files, 'dmi');
  const { dmi } = released.json('out/report.json').assets[0].stats;
  const bytes = released
    .written(/\.(exr|png|jpg)$/)
    .reduce((sum, name) => sum + released.read(`out/${name}`).length, 0);
  assert.equal([dmi.downloads, dmi.downloadSeconds, dmi.downloadBytes], [6, 30, bytes]);
  assert.equal(
    released.written(/\.exr$/).map((name) => decodeDmi(released.read(`out/${name}`)).version),
    [2, 2, 2, 2],
  );
});

test('a large mesh goes into numbered parts, or into child nodes', async () => {
  const shell = sampleShell(350, 200);
  const box = await convert({ 'shell.glb': encodeGlb(modelOfMesh('sample', shell)) }, 'dmi,unitymesh,unitymodel');
  assert.equal(box.written(/\.(exr|unm)$/), [
    'shell.glb.exr',
    'shell.glb.part2.exr',
    'shell.glb.part2.unm',
    'shell.glb.unm',
  ]);
  for (const parts of [
    box.written(/\.exr$/).map((name) => decodeDmi(box.read(`out/${name}`)).mesh),
    box.written(/\.unm$/).map((name) => decodeUnityMesh(box.read(`out/${name}`))),
    decodeUnityModel(box.read('out/shell.glb.unmo')).renderers.map(({ mesh }) => mesh),
  ]) {
    assert.equal(
      parts.map((mesh) => vertexCountOf(mesh) <= 65535),
      [true, true],
    );
    assert.is(parts[0].indices.length + parts[1].indices.length, shell.indices.length);
  }
});

test('an avatar saved lying down is stood up, with bind poses that suit its bones', async () => {
  const avatar = await sampleAvatarFbx({ triangles: 2000, blendShapes: 3, textureSize: 0, orientation: 'lying' });
  const box = await convert({ 'fox.fbx': avatar }, 'dmi,unitymesh,unitymodel,glb', 'dmi.version=3');
  const source = await loadModel(box.path('fox.fbx'));
  const models = {};
  for (const suffix of ['exr', 'unm', 'unmo', 'glb'])
    models[suffix] = await loadModel(box.path(`out/fox.fbx.${suffix}`));
  assertSameSurface(source, models);
  await assertValidGlb(box.read('out/fox.fbx.glb'), 'fox');

  const { bones, submeshes } = box.json('out/report.json').assets[0].stats.unitymesh;
  assert.equal(submeshes.toSorted(), ['Body', 'Face']);
  const head = bones.indexOf('Head') * 16;
  const bound = mat4.invert([], decodeUnityMesh(box.read('out/fox.fbx.unm')).bindPoses.subarray(head, head + 16));
  const [x, y, z] = source.nodes.find(({ name }) => name === 'Head').world.subarray(12);
  assert.ok(vec3.distance(bound.slice(12), [-x, y, z]) < 1e-5 && y > 0.7);

  const shapesOf = ({ meshes }) =>
    meshes.flatMap(({ blendShapes }) => blendShapes.map((shape) => Math.hypot(...shape.load().offsets).toFixed(4)));
  assert.equal(shapesOf(models.glb), shapesOf(source));
});

test('the four heaviest bones are kept, and joints of one bone add up', () => {
  const influences = {
    offsets: Uint32Array.of(0, 6, 6, 8),
    joints: Uint32Array.of(0, 1, 2, 3, 4, 5, 0, 6),
    weights: Float32Array.of(0.5, 2, 4, 0.25, 1, 1, 3, 3),
  };
  const words = fourWeightsOf({ positions: new Float32Array(9), influences }, [10, 11, 12, 13, 14, 15, 10], 7);
  const floats = new Float32Array(words.buffer);
  assert.equal(
    [0, 8, 16].map((at) => [...words.subarray(at, at + 4), ...floats.subarray(at + 4, at + 8)]),
    [
      [12, 11, 14, 15, 0.5, 0.25, 0.125, 0.125],
      [7, 0, 0, 0, 1, 0, 0, 0],
      [10, 0, 0, 0, 1, 0, 0, 0],
    ],
  );
});

test('a GLB is valid whatever the source holds', async () => {
  const mesh = sampleShell(3, 3);
  const vertices = mesh.positions.length / 3;
  const odd = (width) =>
    Float32Array.from({ length: vertices * width }, (_, at) => [0, 0, 0, 7, Number.NaN, -2][at % 6]);
  const model = modelOfMesh('sample', {
    ...mesh,
    normals: odd(3),
    tangents: odd(4),
    colors: odd(4),
    uv0: undefined,
    uv1: odd(2),
    submeshes: [{ start: 0, count: 0 }, ...mesh.submeshes],
    influences: {
      offsets: Uint32Array.from({ length: vertices + 1 }, (_, at) => at * 3),
      joints: Uint32Array.from({ length: vertices * 3 }, (_, at) => at % 3),
      weights: odd(3),
    },
    blendShapes: [[], [2, 0, 2]].map((moved) => ({
      name: 'shape',
      weight: 0,
      load: () => ({ vertices: Uint32Array.from(moved), offsets: odd(3).subarray(0, moved.length * 3) }),
    })),
  });
  model.nodes.push(createNode({ name: 'bone', rotation: [0, 0, 0, 0] }));
  model.materials.push({ name: 'odd', color: [2, -1, 0, 1], alphaMode: 'unstated', unlit: true });
  Object.assign(model.nodes[0], {
    materials: [-1, 0],
    skin: { joints: [1, 1, -1], inverseBinds: new Float32Array(48), trusted: false },
  });
  await assertValidGlb(encodeGlb(model), 'odd');
});

test('blank normals are worked out, and a library that was renamed with its model is found', async () => {
  const model = (normals) => `mtllib old.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\n${normals}\nf 1//1 2//2 3//1\n`;
  const box = sandbox({
    'some.obj': model('vn nan nan nan\nvn 0 1 0'),
    'some.mtl': 'newmtl red\nKd 1 0 0',
    'all.obj': model('vn 0 0 0\nvn 0 0 0'),
  });
  await box.vrkiln('convert', 'some.obj', 'all.obj', '--to', 'dmi,unitymesh', '--out', 'out');
  const normalsOf = (name) => Array.from(decodeUnityMesh(box.read(`out/${name}.unm`)).normals, (value) => value + 0);
  assert.equal(normalsOf('some.obj'), [0, 0, 1, 0, 1, 0, 0, 0, 1]);
  assert.equal(normalsOf('all.obj'), [0, 0, 1, 0, 0, 1, 0, 0, 1]);
  assert.equal(JSON.parse(box.read('out/some.obj.dmi.json')).parts[0].submeshes[0].colour, [1, 0, 0, 1]);
});

test('an EXR holds no vertex that its triangles do not use', async () => {
  const positions = new Float32Array(900).map((_, at) => at ** 2);
  const mesh = {
    name: 'a',
    positions,
    normals: positions,
    indices: Uint32Array.of(0, 7, 9),
    submeshes: [{ start: 0, count: 3 }],
    blendShapes: [],
  };
  const box = await convert({ 'a.glb': encodeGlb(modelOfMesh('sample', mesh)) }, 'dmi');
  assert.is(vertexCountOf(decodeDmi(box.read('out/a.glb.exr')).mesh), 3);
});

test('a model with no faces fails every mesh output', async () => {
  const box = sandbox({ 'points.obj': CORNER });
  for (const output of ['dmi', 'unitymesh', 'unitymodel', 'glb']) {
    const { code, stderr } = await box.vrkiln('convert', 'points.obj', '--to', output, '--out', 'out');
    assert.is(code, 1, output);
    assert.match(stderr, 'no visible triangles', output);
  }
});

test.run();
