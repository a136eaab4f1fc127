import { mat4 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import { bakeModel, type DrawnMesh } from '../../data/model/bake.ts';
import { fourWeightsOf } from '../../data/model/four-weights.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { Model, ModelNode } from '../../data/model/model.ts';
import { identityMatrix, invertMatrix } from '../../data/model/nodes.ts';
import { hasLooseVertices } from '../../data/model/plain-tree.ts';
import { indexListsOf, submeshesOf } from '../../data/model/submeshes.ts';
import { readyForUnity, unityMeshOf } from './from-model.ts';
import {
  ARRAY_TYPES,
  ATTRIBUTES,
  type Attribute,
  createUnityMesh,
  type UnityMesh,
  vertexCountOf,
  WIDTHS,
} from './mesh.ts';
import { mirrorMatrices } from './mirror.ts';

/** All that a model draws, as one mesh. */
export interface FlatModel {
  mesh: UnityMesh;
  /** For each submesh, an index into the model's materials, or -1. */
  materials: number[];
}

/** What a vertex gets when only other meshes of the model have the attribute. */
function fillerOf(name: Attribute, vertices: number): UnityMesh[Attribute] {
  if (name === 'colors') return new Uint8Array(vertices * 4).fill(255);
  const filler = new Float32Array(vertices * WIDTHS[name]);
  if (name === 'tangents') for (let at = 0; at < filler.length; at += 4) filler[at] = filler[at + 3] = 1;
  return filler;
}

/** One submesh for each material that has triangles, in order of first use. */
function merge(pieces: FlatModel[]): FlatModel {
  const listsByMaterial = new Map<number, Uint32Array[]>();
  let base = 0;
  for (const { mesh, materials } of pieces) {
    // The indices are this piece's own copy.
    for (let at = 0; base > 0 && at < mesh.indices.length; at++) mesh.indices[at] += base;
    base += vertexCountOf(mesh);
    for (const [slot, list] of indexListsOf(mesh.indices, submeshesOf(mesh.submeshes)).entries()) {
      if (list.length === 0) continue;
      const material = materials[slot] ?? -1;
      cached(listsByMaterial, material, () => []).push(list);
    }
  }
  const groups = [...listsByMaterial.values()];
  const merged = createUnityMesh({
    indices: joinArrays(Uint32Array, groups.flat()),
    submeshes: groups.map((lists) => lists.reduce((sum, { length }) => sum + length, 0)),
  });
  for (const name of ATTRIBUTES) {
    if (!pieces.some(({ mesh }) => mesh[name].length > 0)) continue;
    const arrays = pieces.map(({ mesh }) => (mesh[name].length > 0 ? mesh[name] : fillerOf(name, vertexCountOf(mesh))));
    Object.assign(merged, { [name]: joinArrays<UnityMesh[Attribute]>(ARRAY_TYPES[name], arrays) });
  }
  return { mesh: merged, materials: [...listsByMaterial.keys()] };
}

function drawnMeshesOf(model: Model): DrawnMesh[] {
  return bakeModel(model).map(({ node, mesh }) => ({ node, mesh: readyForUnity(mesh, node, model.materials) }));
}

/** Positions, normals, first UVs and triangles alone. */
export function flattenSurface(model: Model): FlatModel {
  const pieces = drawnMeshesOf(model).map(({ node, mesh }) => {
    const uv0 = mesh.uv0 ?? new Float32Array((mesh.positions.length / 3) * 2);
    const surface = { ...mesh, uv0, uv1: undefined, tangents: undefined, colors: undefined };
    return { mesh: unityMeshOf(surface), materials: node.materials };
  });
  return merge(pieces);
}

/** A lone Unity mesh that nothing has moved goes back bit for bit, empty submeshes and all. */
function unchangedMeshOf({ format, meshes, nodes: [node] }: Model): FlatModel | undefined {
  const isUnityMesh = (format === 'unitymesh' || format === 'unity-asset') && meshes.length === 1;
  if (!isUnityMesh || node.skin?.trusted || !mat4.exactEquals(node.world, identityMatrix())) return undefined;
  const mesh = unityMeshOf(meshes[0]);
  if (meshes[0].influences && node.skin) {
    const { joints, weights } = meshes[0].influences;
    mesh.bindPoses = mirrorMatrices(node.skin.inverseBinds);
    mesh.boneWeights = new Uint32Array(joints.length * 2);
    const floats = new Float32Array(mesh.boneWeights.buffer);
    for (let entry = 0; entry < joints.length; entry++) {
      const at = entry + (entry & ~3);
      mesh.boneWeights[at] = joints[entry];
      floats[at + 4] = weights[entry];
    }
  }
  return { mesh, materials: node.materials };
}

/** Every attribute. If anything is skinned, all is bound as it stands, and a static mesh follows its own node. */
export function flattenModel(model: Model): FlatModel & { bones: string[] } {
  const unchanged = unchangedMeshOf(model);
  if (unchanged) return { ...unchanged, bones: model.nodes.slice(1).map(({ name }) => name) };

  const drawn = drawnMeshesOf(model);
  const skinned = drawn.some(({ node, mesh }) => node.skin && mesh.influences);
  const places = new Map<ModelNode, number>();
  const boneOf = (node: ModelNode): number => cached(places, node, () => places.size);
  const pieces = drawn.map(({ node, mesh }) => {
    const piece = unityMeshOf(mesh);
    if (skinned) {
      const boneOfJoint = node.skin?.joints.map((joint) => boneOf(model.nodes[joint] ?? node)) ?? [];
      const looseBone = !node.skin || hasLooseVertices(mesh, node.skin) ? boneOf(node) : 0;
      piece.boneWeights = fourWeightsOf(mesh, boneOfJoint, looseBone);
    }
    return { mesh: piece, materials: node.materials };
  });
  const bones = [...places.keys()];
  const { mesh, materials } = merge(pieces);
  mesh.bindPoses = mirrorMatrices(Float32Array.from(bones.flatMap(({ world }) => [...invertMatrix(world)])));
  return { mesh, materials, bones: bones.map(({ name }) => name) };
}
