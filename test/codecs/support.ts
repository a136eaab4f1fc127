import fc from 'fast-check';
import * as assert from 'uvu/assert';
import { createUnityMesh, WIDTHS } from '../../src/formats/unity-mesh/mesh.ts';

export const SEEDED = { seed: 5, numRuns: 60 };

export function randomFrom(seed, below = 1) {
  let state = seed || 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state / 2 ** 32) * below;
  };
}

/** Random values in the chosen attributes. The triangles use every vertex, if there are enough of them. */
export function randomMesh({ vertices, triangles, attributes = [], seed = 1 }) {
  const random = randomFrom(seed);
  const floats = (length) => Float32Array.from({ length }, () => random() * 4 - 2);
  const submeshes = triangles.map((count) => count * 3);
  const length = submeshes.reduce((sum, count) => sum + count, 0);
  const indices = Uint32Array.from({ length }, (_, at) => (at < vertices ? at : random() * vertices));
  const mesh = createUnityMesh({ positions: floats(vertices * 3), indices, submeshes });
  for (const name of attributes) mesh[name] = floats(vertices * WIDTHS[name]);
  if (attributes.includes('colors')) mesh.colors = Uint8Array.from(mesh.colors, () => random() * 256);
  if (attributes.includes('boneWeights')) {
    const words = new Uint32Array(mesh.boneWeights.map(Math.abs).buffer);
    mesh.boneWeights = words.map((word, at) => (at % 8 < 4 ? random() * 3 : word));
    mesh.bindPoses = floats(3 * 16);
  }
  return mesh;
}

export const meshes = (attributes) =>
  fc
    .record({
      vertices: fc.integer({ min: 1, max: 400 }),
      triangles: fc.array(fc.oneof(fc.constant(0), fc.nat(150)), { minLength: 1, maxLength: 5 }),
      attributes: fc.subarray(attributes),
      seed: fc.nat(),
    })
    .map(randomMesh);

const bytesOf = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

export function assertSameMesh(actual, expected) {
  for (const [name, value] of Object.entries(expected)) {
    if (Array.isArray(value)) assert.equal(actual[name], value);
    else assert.ok(bytesOf(actual[name]).equals(bytesOf(value)), `${name} differ`);
  }
}

export const refuses = (work, code) =>
  assert.throws(work, (error) => error.code === code || assert.is(error.code, code));

export function assertEveryCutFails(bytes, decode) {
  for (let length = 0; length < bytes.length; length++) {
    assert.throws(
      () => decode(bytes.subarray(0, length)),
      (error) => error.name === 'AssetError' && /cut short|ends after/.test(error.message),
      `cut to ${length} of ${bytes.length} bytes`,
    );
  }
}

/** A golden file's JSON as a mesh. */
export function goldenMesh(json) {
  const floats = (rows = []) => Float32Array.from(rows.flat());
  const columns = (rows) => rows.flatMap((_, column) => rows.map((row) => row[column]));
  const words = ({ indices, weights }) => [...indices, ...new Uint32Array(floats(weights).buffer)];
  return createUnityMesh({
    positions: floats(json.vertices),
    normals: floats(json.normals),
    tangents: floats(json.tangents),
    uv0: floats(json.uv),
    uv1: floats(json.uv2),
    colors: Uint8Array.from(json.colors32?.flat() ?? []),
    boneWeights: Uint32Array.from(json.boneWeights?.flatMap(words) ?? []),
    bindPoses: floats(json.bindposesRows?.map(columns)),
    indices: Uint32Array.from(json.submeshes.flat()),
    submeshes: json.submeshes.map(({ length }) => length),
  });
}
