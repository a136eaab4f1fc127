import { readFileSync } from 'node:fs';
import { vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bakeMesh, transformMesh } from '../../src/data/model/bake.ts';
import { boundsOf } from '../../src/data/model/bounds.ts';
import { invertMatrix, updateWorldMatrices } from '../../src/data/model/nodes.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { decodeObj } from '../../src/formats/obj/index.ts';
import { shared, withShared } from '../support/shared.ts';
import { assertClose, vectorsOf } from './support.ts';

const read = (name) => readFileSync(shared(`corpus/fbx-conformance/${name}`));

function forEachFile(check) {
  const entries = Object.entries(JSON.parse(read('expected.json').toString()));
  assert.is(entries.length, 36);
  for (const [name, expected] of entries) {
    try {
      check(decodeFbx(read(name)), expected);
    } catch (error) {
      throw new Error(`${name}: ${error.message}`, { cause: error });
    }
  }
}

/** In world space, but in the file's own axes and units, as the references are. */
function placedMeshes(model, skinned) {
  const toFile = invertMatrix(model.root).map((value, at) => (at < 12 ? value / model.metresPerUnit : value));
  return model.nodes
    .filter((node) => node.mesh !== undefined)
    .map((node) => {
      const skin = node.skin && { ...node.skin, trusted: skinned };
      return transformMesh(bakeMesh(model, { ...node, skin }, model.meshes[node.mesh]), toFile);
    });
}

function boxOf(meshes) {
  const { min, max } = boundsOf(meshes.map((mesh) => mesh.positions));
  return [...min, ...max];
}

const toleranceOf = ({ controlPointWorldBounds: box }) => vec3.distance(box.slice(0, 3), box.slice(3)) * 1e-3;

function verticesOf(meshes, scale) {
  return meshes.flatMap(({ positions, normals, uv0 }) =>
    vectorsOf(positions).map((position, vertex) => ({
      position: position.map((value) => value * scale),
      normal: normals?.subarray(vertex * 3, vertex * 3 + 3),
      uv: uv0?.subarray(vertex * 2, vertex * 2 + 2),
    })),
  );
}

withShared(test)('triangles, units, axes, clusters, textures and bounds are those that ufbx finds', () => {
  forEachFile((model, expected) => {
    const meshes = placedMeshes(model, false);
    assert.is(
      meshes.reduce((sum, mesh) => sum + mesh.indices.length / 3, 0),
      expected.triangles,
    );
    assertClose([model.metresPerUnit * 100], [expected.unitScaleFactor]);
    assert.is(model.root['XYZ'.indexOf(expected.upAxis) * 4 + 1], 1);
    assert.is(model.nodes.flatMap((node) => node.skin?.joints ?? []).length, expected.clusters);
    assert.is(model.materials.filter((material) => material.texture?.image.bytes).length, expected.embeddedTextures);
    assertClose(boxOf(meshes), expected.controlPointWorldBounds, toleranceOf(expected) / 100);
    assertClose(boxOf(placedMeshes(model, true)), expected.skinnedWorldBounds, toleranceOf(expected));
  });
});

withShared(test)("every vertex has its twin in the exporter's own OBJ, with the same normal and UV", () => {
  forEachFile((model, expected) => {
    const skinned = expected.objShape === 'skinned';
    // This one OBJ was written in Blender's own axes, which the mesh has before its node turns it.
    const unturned = expected.obj === 'blender_279_ball_0_obj.obj';
    const ours = unturned ? verticesOf(model.meshes, 1e4) : verticesOf(placedMeshes(model, skinned), 1);
    const theirs = verticesOf(decodeObj(read(expected.obj)).meshes, expected.objToFileScale);
    const tolerance = toleranceOf(expected);
    const twins = (first, second) =>
      vec3.distance(first.position, second.position) <= tolerance &&
      (skinned || !first.normal || !second.normal || vec3.angle(first.normal, second.normal) < 0.15) &&
      (!first.uv || !second.uv || Math.hypot(first.uv[0] - second.uv[0], first.uv[1] - second.uv[1]) < 1e-3);
    assert.is(ours.filter((vertex) => !theirs.some((other) => twins(vertex, other))).length, 0);
    assert.is(theirs.filter((vertex) => !ours.some((other) => twins(vertex, other))).length, 0);
  });
});

withShared(test)('local transforms multiply to the world matrices, except for shear that FBX does not inherit', () => {
  forEachFile((model, expected) => {
    if (expected.obj.includes('rrss')) return;
    const worlds = model.nodes.map((node) => node.world);
    updateWorldMatrices(model);
    for (const [index, node] of model.nodes.entries()) assertClose(node.world, worlds[index], 1e-4);
  });
});

test.run();
