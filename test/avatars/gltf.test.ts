import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { AssetError } from '../../src/core/errors.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { decodeGltf } from '../../src/formats/gltf/index.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import {
  dataUri,
  failureOf,
  flatImage,
  gltf,
  largestDifference,
  open,
  rounded,
  SQUARE,
  squareGltf,
} from './support.ts';

const test = suite('glTF');
const oneMesh = (primitives, node = {}, mesh = {}) => ({
  nodes: [{ mesh: 0, ...node }],
  meshes: [{ primitives, ...mesh }],
});
const baked = async (file) => bakeModel(await decodeGltf(file)).map(({ mesh }) => mesh);

test('strips and fans become triangles that face one way, and lines are left out', async () => {
  const [mesh] = await baked(
    gltf((add) => {
      const attributes = { POSITION: add(SQUARE, 3) };
      const fan = { mode: 6, attributes, indices: add(Uint8Array.of(0, 1, 3, 2), 1) };
      return oneMesh([{ mode: 5, attributes }, { mode: 1, attributes }, fan]);
    }),
  );
  assert.equal([...mesh.indices], [0, 1, 2, 1, 3, 2, 0, 1, 3, 0, 3, 2]);
  assert.is(mesh.positions.length, 12, 'primitives that share accessors share vertices');
  assert.is(mesh.submeshes.length, 2);
});

test('quantised positions get their scale from the inverse bind matrices, not from their node', async () => {
  const [mesh] = await baked(
    gltf((add) => {
      const quantised = Int16Array.of(0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9);
      const attributes = {
        POSITION: add(quantised, 3, { normalized: true, byteStride: 8, count: 3 }),
        JOINTS_0: add(new Uint8Array(12), 4),
        WEIGHTS_0: add(Uint8Array.of(51, 0, 0, 0, 51, 0, 0, 0, 0, 0, 0, 0), 4, { normalized: true }),
        JOINTS_1: add(new Uint8Array(12), 4),
        WEIGHTS_1: add([0.8, 0, 0, 0, 0.8, 0, 0, 0, 0, 0, 0, 1], 4),
      };
      return {
        nodes: [
          { mesh: 0, skin: 0, translation: [50, 0, 0] },
          { translation: [0, 100, 0] },
          { scale: [0.01, 0.01, 0.01], children: [1] },
        ],
        skins: [{ joints: [1], inverseBindMatrices: add([200, 0, 0, 0, 0, 200, 0, 0, 0, 0, 200, 0, 0, 0, 0, 1], 16) }],
        meshes: [{ primitives: [{ attributes }] }],
      };
    }),
  );
  assert.equal(rounded(mesh.positions), [0, 1, 0, 2, 1, 0, 0, -1, 0]);
});

test("a sparse morph target is applied at its node's weight", async () => {
  const [mesh] = await baked(
    gltf((add) => {
      const indices = { bufferView: add(Uint8Array.of(3), 1), componentType: 5121 };
      const sparse = { count: 1, indices, values: { bufferView: add([0, 0, 2], 3) } };
      const targets = [{ POSITION: add([0], 3, { bufferView: undefined, count: 4, sparse }) }];
      return oneMesh(
        [{ mode: 5, attributes: { POSITION: add(SQUARE, 3) }, targets }],
        { weights: [0.25] },
        { weights: [1] },
      );
    }),
  );
  assert.equal([...mesh.positions.subarray(9)], [1, 1, 0.5]);
});

test('only the default scene is drawn, with its instances', async () => {
  const meshes = await baked(
    gltf((add) => {
      const instancing = { attributes: { TRANSLATION: add([5, 0, 0, 7, 0, 0], 3) } };
      return {
        ...oneMesh([{ mode: 5, attributes: { POSITION: add(SQUARE, 3) } }]),
        nodes: [{ mesh: 0 }, { mesh: 0, extensions: { EXT_mesh_gpu_instancing: instancing } }],
        scenes: [{ nodes: [0] }, { nodes: [1] }],
        scene: 1,
      };
    }),
  );
  assert.equal(
    meshes.map(({ positions }) => positions[0]),
    [5, 7],
  );
});

test('a texture transform reaches the renderer as the extension defines it', async () => {
  const transform = { offset: [0.25, 0.5], scale: [2, 3], rotation: Math.PI / 2 };
  const file = squareGltf({
    image: dataUri(await flatImage('red')),
    texture: { extensions: { KHR_texture_transform: transform } },
  });
  const { mesh } = await open(sandbox({ 'a.gltf': file }).path('a.gltf'));
  assert.equal([...mesh.uvs], [0, 1, 1, 1, 0, 0, 1, 0]);
  // A quarter turn takes u to -v and v to u.
  assert.equal(rounded(mesh.batches[0].material.texture.uvTransform), [0, -2, 3, 0, 0.25, 0.5]);
});

test('a buffer is found under an escaped name in another letter case, and named when it is missing', async () => {
  const json = JSON.parse(squareGltf());
  json.buffers[0].uri = 'My%20Mesh.bin';
  const box = sandbox({ 'a.gltf': JSON.stringify(json) });
  assert.match((await failureOf(open(box.path('a.gltf')))).message, 'My%20Mesh.bin');
  box.write('my mesh.BIN', Float32Array.from(SQUARE));
  assert.is((await open(box.path('a.gltf'))).stats.triangles, 2);
});

test('wrong counts, indices and trees are refused by name', async () => {
  const cases = [
    ['too-large', (add) => oneMesh([{ attributes: { POSITION: add([0], 3, { bufferView: undefined, count: 2e9 }) } }])],
    ['bad-gltf', (add) => oneMesh([{ attributes: { POSITION: add(SQUARE, 3, { count: 5 }) } }])],
    [
      'bad-gltf',
      (add) => oneMesh([{ attributes: { POSITION: add(SQUARE, 3) }, indices: add(Uint8Array.of(0, 1, 4), 1) }]),
    ],
    ['bad-gltf', () => ({ nodes: [{ children: [1] }, { children: [0] }] })],
    ['non-finite-vertices', (add) => oneMesh([{ attributes: { POSITION: add([0, 0, 0, 1, 0, 0, 0, NaN, 0], 3) } }])],
    ['nothing-drawn', () => ({ nodes: [{}] })],
  ];
  for (const [code, describe] of cases) {
    assert.is((await failureOf(open(sandbox({ 'a.gltf': gltf(describe) }).path('a.gltf')))).code, code);
  }
});

test('any value in any place of the JSON gives a model or a clear error', async () => {
  const image = dataUri(await flatImage('red'));
  const placesIn = (owner) =>
    Object.keys(owner).flatMap((key) => [
      [owner, key],
      ...(typeof owner[key] === 'object' ? placesIn(owner[key]) : []),
    ]);
  const values = fc.constantFrom(
    null,
    undefined,
    -1,
    0.5,
    1,
    2 ** 31,
    1e300,
    'x',
    'length',
    true,
    [],
    {},
    [null],
    [-1],
  );
  const box = sandbox();
  const property = fc.asyncProperty(fc.nat(), values, async (choice, value) => {
    const json = JSON.parse(
      squareGltf({ image, material: { alphaMode: 'MASK', alphaCutoff: 0.5, emissiveFactor: [0, 0, 0] } }),
    );
    const places = placesIn(json);
    const [owner, key] = places[choice % places.length];
    owner[key] = value;
    box.write('a.gltf', JSON.stringify(json));
    const outcome = await failureOf(open(box.path('a.gltf')));
    assert.ok(outcome instanceof AssetError || outcome.code === 'no failure', `${key}: ${outcome.stack}`);
  });
  await fc.assert(property, { seed: 3, numRuns: 400 });
});

withShared(test)('Draco gives the shape of its uncompressed twin', async () => {
  const [packed, plain] = await Promise.all(
    ['gltf', 'glb'].map((extension) => open(shared(`corpus/avatars/gltf-cesiumman-draco/CesiumMan.${extension}`))),
  );
  assert.is(packed.stats.triangles, plain.stats.triangles);
  const corners = ({ mesh }) => Object.values(boundsOf([mesh.positions])).flat();
  assert.ok(largestDifference(corners(packed), corners(plain)) < 0.002);
});

test('a GLB of version 1 is refused for its version', async () => {
  const file = Buffer.concat([
    Buffer.from('glTF'),
    Buffer.from(Uint32Array.of(1, 32, 2, 0).buffer),
    Buffer.from('{}0123456789'),
  ]);
  assert.is((await failureOf(decodeGltf(file))).code, 'unsupported-version');
});

withShared(test)('a GLB cut anywhere is an error', async () => {
  const file = readFileSync(shared('corpus/avatars/vrm0-cool-loops/cool_loops.vrm'));
  const afterJson = 20 + file.readUInt32LE(12);
  for (const length of [4, 11, 19, 500, afterJson, afterJson + 5, file.length >> 1, file.length - 1]) {
    assert.is((await failureOf(decodeGltf(file.subarray(0, length)))).code, 'truncated', `${length} bytes`);
  }
});

test.run();
