import { vec3 } from 'gl-matrix';
import validator from 'gltf-validator';
import * as assert from 'uvu/assert';
import { materialsOf } from '../../src/avatar/materials.ts';
import { bakeModel } from '../../src/data/model/bake.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/models/load.ts';

export async function loadModel(path) {
  const { value } = await standalone({}, async (context) => {
    const source = await load(path, {}, context);
    return { ...source.model, materials: await materialsOf(source, context) };
  });
  return value;
}

/** Sums over the drawn triangles that do not depend on their order, but do on their places, facing and UVs. */
function momentsOf(model) {
  const sums = { place: Array(3).fill(0), facing: Array(9).fill(0), uvs: Array(6).fill(0) };
  let triangles = 0;
  for (const { node, mesh } of bakeModel(model)) {
    for (const [slot, { start, count }] of mesh.submeshes.entries()) {
      const [a, b, c, d, e, f] = model.materials[node.materials[slot]]?.texture?.uvTransform ?? [1, 0, 0, 1, 0, 0];
      for (let at = start; at < start + count; at += 3, triangles++) {
        const vertices = [...mesh.indices.subarray(at, at + 3)];
        const corners = vertices.map((vertex) => mesh.positions.subarray(vertex * 3, vertex * 3 + 3));
        const normal = vec3.cross([], vec3.sub([], corners[1], corners[0]), vec3.sub([], corners[2], corners[0]));
        for (const [corner, vertex] of vertices.entries()) {
          const [u, v] = mesh.uv0?.subarray(vertex * 2, vertex * 2 + 2) ?? [0, 0];
          for (let axis = 0; axis < 3; axis++) {
            const place = corners[corner][axis];
            sums.place[axis] += place + Math.abs(place) * 2;
            for (let other = 0; other < 3; other++) sums.facing[axis * 3 + other] += place * normal[other];
            sums.uvs[axis * 2] += place * (a * u + c * v + e);
            sums.uvs[axis * 2 + 1] += place * (b * u + d * v + f);
          }
        }
      }
    }
  }
  return { triangles, sums };
}

export function assertSameSurface(expectedModel, models) {
  const expected = momentsOf(expectedModel);
  for (const [label, model] of Object.entries(models)) {
    const actual = momentsOf(model);
    assert.is(actual.triangles, expected.triangles, `${label}: triangles`);
    for (const [name, sums] of Object.entries(expected.sums)) {
      const tolerance = Math.max(...sums.map(Math.abs)) * 1e-4 + 1e-6;
      const close = sums.every((sum, at) => Math.abs(sum - actual.sums[name][at]) <= tolerance);
      assert.ok(close, `${label}: ${name} ${actual.sums[name]} against ${sums}`);
    }
  }
}

export async function assertValidGlb(bytes, label) {
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  // Images keep their bytes, colour profiles and all, and a mesh that came with no tangents gets none.
  const passedOn = ['IMAGE_FEATURES_UNSUPPORTED', 'MESH_PRIMITIVE_GENERATED_TANGENT_SPACE'];
  const faults = issues.messages.filter(({ severity, code }) => severity <= 1 && !passedOn.includes(code));
  assert.equal(faults.slice(0, 3), [], `${label}: ${JSON.stringify(faults.slice(0, 3))}`);
}
