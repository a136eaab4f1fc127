import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { flattenModel } from '../../src/formats/unity-mesh/flatten.ts';
import { readUnityMesh } from '../../src/formats/unity-mesh/index.ts';
import { decodeUnityMesh, encodeUnityMesh } from '../../src/formats/unity-mesh/unm.ts';
import { decodeUnityModel, encodeUnityModel } from '../../src/formats/unity-mesh/unmo.ts';
import { assertEveryCutFails, assertSameMesh, meshes, randomMesh, refuses, SEEDED } from './support.ts';

const EVERYTHING = ['normals', 'tangents', 'uv0', 'uv1', 'colors', 'boneWeights'];
const NO_COLORS = EVERYTHING.filter((name) => name !== 'colors');
const full = randomMesh({ vertices: 5, triangles: [2, 0, 1], attributes: EVERYTHING });

function chunksOf(file) {
  const bytes = Buffer.from(file);
  const chunks = [];
  for (let at = 8; at < bytes.length; at += 6 + chunks.at(-1).payload.length) {
    chunks.push({ id: bytes.readUInt16LE(at), payload: bytes.subarray(at + 6, at + 6 + bytes.readInt32LE(at + 2)) });
  }
  return chunks;
}

function fileOf(version, chunks) {
  const int32 = (value) => Buffer.from(Int32Array.of(value).buffer);
  const head = [Buffer.from('UNM'), Buffer.of(version), ...(version > 1 ? [int32(chunks.length)] : [])];
  return Buffer.concat([
    ...head,
    ...chunks.flatMap(({ id, payload }) => [Buffer.of(id, 0), int32(payload.length), payload]),
  ]);
}

const withChunk = (id, payload) =>
  fileOf(
    2,
    chunksOf(encodeUnityMesh(full)).map((chunk) => (chunk.id === id ? { id, payload } : chunk)),
  );

test('random meshes survive a round trip, as arrays and as models', () => {
  const roundTrip = fc.property(meshes(EVERYTHING), fc.boolean(), (mesh, triangles) => {
    const file = encodeUnityMesh(mesh, { triangles });
    assertSameMesh(decodeUnityMesh(file), mesh);
    assertSameMesh(flattenModel(readUnityMesh(file)).mesh, mesh);
  });
  fc.assert(roundTrip, SEEDED);
});

test('at most one chunk that the original reader skips twice is written, and it comes last', () => {
  const idsOf = (mesh, options) => chunksOf(encodeUnityMesh(mesh, options)).map(({ id }) => id);
  const plain = { ...full, colors: new Uint8Array() };
  assert.equal(idsOf(plain), [1, 2, 4, 5, 6, 8, 9]);
  assert.equal(idsOf(plain, { triangles: true }), [1, 2, 4, 5, 6, 8, 9, 3]);
  assert.equal(idsOf(full, { triangles: true }), [1, 2, 4, 5, 6, 8, 9, 7]);
});

test('version 1 is read without its broken tangents', () => {
  const chunks = chunksOf(encodeUnityMesh(full));
  chunks[4].payload = chunks[4].payload.subarray(0, 5 * 12);
  assertSameMesh(decodeUnityMesh(fileOf(1, chunks)), { ...full, tangents: new Float32Array() });
});

test('unknown chunks and stale bytes are skipped, and chunk 3 alone gives the triangles', () => {
  const chunks = chunksOf(encodeUnityMesh(full));
  const file = fileOf(2, [{ id: 99, payload: Buffer.from('new') }, ...chunks]);
  assertSameMesh(decodeUnityMesh(Buffer.concat([file, Buffer.from('stale')])), full);
  const listOnly = fileOf(2, chunks.with(2, { id: 3, payload: Buffer.from(full.indices.buffer) }));
  assertSameMesh(decodeUnityMesh(listOnly), { ...full, submeshes: [9] });
});

test('what Unity would refuse is refused', () => {
  const ints = (...values) => Buffer.from(Int32Array.from(values).buffer);
  refuses(() => decodeUnityMesh(fileOf(3, [])), 'unsupported-version');
  refuses(() => decodeUnityMesh(withChunk(5, Buffer.alloc(24))), 'bad-mesh');
  refuses(() => decodeUnityMesh(withChunk(1, Buffer.alloc(61))), 'bad-mesh');
  refuses(() => decodeUnityMesh(withChunk(4, ints(1, 3, 0, 1, 5))), 'bad-mesh');
  refuses(() => decodeUnityMesh(withChunk(4, ints(1, 3, 0, 1, -1))), 'bad-mesh');
  refuses(() => decodeUnityMesh(withChunk(4, ints(1, 2, 0, 1))), 'bad-mesh');
  refuses(() => decodeUnityMesh(withChunk(4, ints(2 ** 30))), 'too-large');
  refuses(() => decodeUnityMesh(withChunk(4, ints(-1))), 'truncated');
  refuses(() => readUnityMesh(withChunk(9, Buffer.alloc(64))), 'bad-mesh');
});

const float = fc.float({ noNaN: true, noDefaultInfinity: true });
const vector = fc.tuple(float, float, float);
const nodeAt = (parent, name = 'node') => ({
  name,
  parent,
  translation: [1, 2, 3],
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
});
const rendererOn = (node, mesh) => ({
  node,
  bones: [],
  materials: [],
  quality: 0,
  centre: [0, 0, 0],
  size: [1, 1, 1],
  mesh,
});
const plain = randomMesh({ vertices: 3, triangles: [1] });

test('random trees survive a round trip', () => {
  const node = fc.record({
    name: fc.string({ unit: 'grapheme', maxLength: 90, size: 'max' }),
    translation: vector,
    rotation: fc.tuple(float, float, float, float),
    scale: vector,
    parent: fc.nat(),
  });
  const color = fc.array(fc.nat(255), { minLength: 4, maxLength: 4 });
  const renderer = fc.record({
    node: fc.nat(),
    bones: fc.array(fc.nat()),
    materials: fc.array(fc.record({ shader: fc.string(), color }, { requiredKeys: ['shader'] })),
    quality: fc.nat(4),
    centre: vector,
    size: vector,
    mesh: meshes(NO_COLORS),
  });
  const roundTrip = fc.property(
    fc.array(node, { minLength: 1 }),
    fc.array(renderer, { minLength: 1, maxLength: 3 }),
    (loose, drawn) => {
      const nodes = loose.map((node, at) => ({
        ...node,
        name: `${at} ${node.name}`,
        parent: at === 0 ? -1 : node.parent % at,
      }));
      const wrap = (index) => index % nodes.length;
      const renderers = drawn.map((each) => ({ ...each, node: wrap(each.node), bones: each.bones.map(wrap) }));
      const read = decodeUnityModel(encodeUnityModel({ nodes, renderers }));
      // The file lists nodes depth first, so each is known by the number in its name.
      const original = (index) => (index < 0 ? -1 : Number.parseInt(read.nodes[index].name, 10));
      assert.is(read.nodes.length, nodes.length);
      for (const [at, node] of read.nodes.entries())
        assert.equal({ ...node, parent: original(node.parent) }, nodes[original(at)]);
      for (const [at, { mesh, materials, ...expected }] of renderers.entries()) {
        const { mesh: readMesh, materials: readMaterials, ...actual } = read.renderers[at];
        assert.equal({ ...actual, node: original(actual.node), bones: actual.bones.map(original) }, expected);
        assert.equal(
          readMaterials,
          materials.map((material) => ({ ...material })),
        );
        assertSameMesh(readMesh, mesh);
      }
    },
  );
  fc.assert(roundTrip, SEEDED);
});

test('a tree deeper than the call stack is written and read', () => {
  const nodes = Array.from({ length: 20000 }, (_, at) => nodeAt(at - 1));
  assert.is(
    decodeUnityModel(encodeUnityModel({ nodes, renderers: [rendererOn(0, plain)] })).nodes.at(-1).parent,
    19998,
  );
});

test('a UnityModel leaves out colours, which would make the original reader throw', () => {
  const file = encodeUnityModel({ nodes: [nodeAt(-1)], renderers: [rendererOn(0, full)] });
  assertSameMesh(decodeUnityModel(file).renderers[0].mesh, { ...full, colors: new Uint8Array() });
});

test('every truncation is an error that says so, even between two records', () => {
  assertEveryCutFails(encodeUnityMesh(full), decodeUnityMesh);
  for (const renderers of [[rendererOn(0, full)], [rendererOn(0, plain), rendererOn(1, full)]]) {
    assertEveryCutFails(encodeUnityModel({ nodes: [nodeAt(-1), nodeAt(0)], renderers }), decodeUnityModel);
  }
});

test.run();
