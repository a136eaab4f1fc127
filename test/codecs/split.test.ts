import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleShell } from '../../src/cli/samples/shell.ts';
import { dmiLayoutOf } from '../../src/formats/dmi/codec.ts';
import { dmiPartsOf } from '../../src/formats/dmi/parts.ts';
import { unityMeshOf } from '../../src/formats/unity-mesh/from-model.ts';
import { ATTRIBUTES, checkUnityMesh, vertexCountOf, WIDTHS } from '../../src/formats/unity-mesh/mesh.ts';
import { fitMesh } from '../../src/formats/unity-mesh/split.ts';
import { meshFromUnity, modelOfUnityMeshes } from '../../src/formats/unity-mesh/to-model.ts';
import { assignParts } from '../../src/kernels/mesh-codecs.ts';
import { meshes, randomFrom, randomMesh, SEEDED } from './support.ts';

/** A number for each triangle, made from its submesh and all that its corners hold, in their order. */
function fingerprints(parts) {
  const prints = [];
  for (const mesh of parts) {
    const vertexPrints = new Float64Array(vertexCountOf(mesh));
    for (const name of ATTRIBUTES) {
      for (let at = 0; at < mesh[name].length; at++) {
        vertexPrints[Math.floor(at / WIDTHS[name])] += mesh[name][at] * (1 + (at % WIDTHS[name]));
      }
    }
    let at = 0;
    for (const [slot, count] of mesh.submeshes.entries()) {
      for (const end = at + count; at < end; at += 3) {
        prints.push([0, 1, 2].reduce((print, corner) => print * 3 + vertexPrints[mesh.indices[at + corner]], slot));
      }
    }
  }
  return Buffer.from(Float64Array.from(prints).sort().buffer);
}

function assertSplit(mesh, count) {
  const parts = fitMesh(mesh).map(checkUnityMesh);
  assert.is(parts.length, count);
  assert.ok(parts.every((part) => vertexCountOf(part) <= 65535));
  assert.ok(fingerprints(parts).equals(fingerprints([mesh])), 'the triangles differ');
}

const modelOf = (mesh) => modelOfUnityMeshes('sample', [meshFromUnity(mesh, 'Mesh')]);

test('65,535 vertices stay whole and 65,536 make two parts, with every triangle kept', () => {
  const attributes = ['uv0', 'tangents', 'colors', 'boneWeights'];
  const split = fc.property(fc.nat(21846), fc.nat(), (first, seed) => {
    const triangles = [first, 0, 21846 - first];
    assertSplit(randomMesh({ vertices: 65535, triangles, seed }), 1);
    assertSplit(randomMesh({ vertices: 65536, triangles, attributes, seed }), 2);
  });
  fc.assert(split, { ...SEEDED, numRuns: 3 });
});

test('a surface takes the fewest parts even when its triangles are shuffled', () => {
  const mesh = unityMeshOf(sampleShell(630, 300));
  const random = randomFrom(7);
  for (let at = mesh.indices.length - 3; at > 0; at -= 3) {
    const other = Math.floor((random() * at) / 3) * 3;
    for (let corner = 0; corner < 3; corner++) {
      [mesh.indices[at + corner], mesh.indices[other + corner]] = [
        mesh.indices[other + corner],
        mesh.indices[at + corner],
      ];
    }
  }
  assertSplit(mesh, 3);
});

test('repeated and unused vertices do not cause a split', () => {
  const repeated = randomMesh({ vertices: 90000, triangles: [30000] });
  repeated.positions.copyWithin(135000, 0);
  assertSplit(repeated, 1);
  assertSplit(randomMesh({ vertices: 90000, triangles: [100] }), 1);
});

test('no part passes its limits, whatever the mesh', () => {
  const limits = fc.record({ vertices: fc.integer({ min: 3, max: 60 }), triangles: fc.integer({ min: 1, max: 90 }) });
  const assign = fc.property(meshes([]), limits, (mesh, limits) => {
    fc.pre(mesh.indices.length > 0);
    const { count, parts } = assignParts(mesh.indices, vertexCountOf(mesh), limits);
    const corners = Array.from({ length: count }, () => []);
    for (const [at, vertex] of mesh.indices.entries()) corners[parts[Math.floor(at / 3)]].push(vertex);
    for (const part of corners) {
      assert.ok(part.length > 0 && part.length <= limits.triangles * 3 && new Set(part).size <= limits.vertices);
    }
  });
  fc.assert(assign, SEEDED);
});

test("DMI parts count a vertex once for each submesh that uses it, as the importer's copies do", () => {
  const mesh = randomMesh({ vertices: 40002, triangles: [13334, 13334], attributes: ['normals'] });
  mesh.indices.copyWithin(40002, 0);
  assert.equal(
    dmiPartsOf(modelOf(mesh), { up: 'y' }).map(({ materials }) => materials),
    [[0, 1], [1]],
  );
});

test('DMI parts keep within 39 submeshes, or one for version 2', () => {
  const model = modelOf(randomMesh({ vertices: 30, triangles: Array(41).fill(2), attributes: ['normals'] }));
  const slotsOf = (version) => dmiPartsOf(model, { up: 'z', version }).map(({ materials }) => materials);
  assert.equal(
    slotsOf().map(({ length }) => length),
    [39, 2],
  );
  assert.equal(
    slotsOf(2),
    Array.from({ length: 41 }, (_, material) => [material]),
  );
});

test('DMI parts keep within 1024 x 1024 pixels, however many triangles share their vertices', () => {
  const parts = dmiPartsOf(modelOf(randomMesh({ vertices: 100, triangles: [1_500_000], attributes: ['normals'] })), {
    up: 'z',
  });
  assert.equal(
    parts.map(({ mesh }) => dmiLayoutOf(mesh).side <= 1024),
    [true, true],
  );
  assert.is(parts[0].mesh.indices.length + parts[1].mesh.indices.length, 4_500_000);
});

test('computed normals do not push a mesh that fits into two parts', () => {
  const [{ mesh }, ...others] = dmiPartsOf(modelOf(randomMesh({ vertices: 65535, triangles: [30000] })), { up: 'z' });
  assert.equal([others.length, mesh.normals.length], [0, 65535 * 3]);
});

test.run();
