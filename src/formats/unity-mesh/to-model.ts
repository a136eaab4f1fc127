import { srgbToLinear } from '../../core/srgb.ts';
import type { Influences, Material, Mesh, Model, ModelNode } from '../../data/model/model.ts';
import { createNode, identityMatrix, invertMatrix, transformOf, updateWorldMatrices } from '../../data/model/nodes.ts';
import { submeshesOf } from '../../data/model/submeshes.ts';
import { mirrorVectors, reverseWinding } from '../../kernels/mesh-codecs.ts';
import { damagedMesh, type UnityMesh } from './mesh.ts';
import { mirrorMatrices, mirrorTransform } from './mirror.ts';
import type { UnityMaterial, UnityModel } from './unmo.ts';

/** Unity keeps bind poses with the mesh, where a model keeps them with the node that draws it. */
export interface MeshWithBinds {
  mesh: Mesh;
  /** Empty unless the mesh has influences. */
  inverseBinds: Float32Array;
}

function influencesOf({ boneWeights, bindPoses }: UnityMesh): Influences {
  const vertices = boneWeights.length / 8;
  const floats = new Float32Array(boneWeights.buffer, boneWeights.byteOffset, boneWeights.length);
  const offsets = new Uint32Array(vertices + 1);
  const joints = new Uint32Array(vertices * 4);
  const weights = new Float32Array(vertices * 4);
  for (let vertex = 0; vertex < vertices; vertex++) {
    offsets[vertex + 1] = vertex * 4 + 4;
    for (let slot = 0; slot < 4; slot++) {
      const bone = boneWeights[vertex * 8 + slot];
      const weight = floats[vertex * 8 + 4 + slot];
      if (bone * 16 < bindPoses.length) joints[vertex * 4 + slot] = bone;
      else if (weight !== 0) throw damagedMesh(`a vertex follows bone ${bone}, which has no bind pose`);
      weights[vertex * 4 + slot] = weight;
    }
  }
  return { offsets, joints, weights };
}

function colorsOf(bytes: Uint8Array): Float32Array {
  const colors = new Float32Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) colors[at] = bytes[at] / 255;
  return colors;
}

export function meshFromUnity(source: UnityMesh, name: string): MeshWithBinds {
  const submeshes = submeshesOf(source.submeshes);
  const positions = mirrorVectors(source.positions, 3);
  const mesh: Mesh = { name, positions, indices: reverseWinding(source.indices), submeshes, blendShapes: [] };
  if (source.normals.length > 0) mesh.normals = mirrorVectors(source.normals, 3);
  if (source.tangents.length > 0) mesh.tangents = mirrorVectors(source.tangents, 4);
  if (source.uv0.length > 0) mesh.uv0 = source.uv0;
  if (source.uv1.length > 0) mesh.uv1 = source.uv1;
  if (source.colors.length > 0) mesh.colors = colorsOf(source.colors);
  if (source.boneWeights.length === 0 || source.bindPoses.length === 0)
    return { mesh, inverseBinds: new Float32Array() };
  if (!source.bindPoses.every(Number.isFinite)) throw damagedMesh('a bind pose is not a number');
  return { mesh: { ...mesh, influences: influencesOf(source) }, inverseBinds: mirrorMatrices(source.bindPoses) };
}

function emptyModel(format: string, nodes: ModelNode[]): Model {
  return { format, nodes, meshes: [], materials: [], root: identityMatrix(), metresPerUnit: 1 };
}

/** Lets `node` draw `mesh`, with a material for each submesh so that they stay apart in any output. */
function attach(model: Model, node: ModelNode, mesh: Mesh, saved: UnityMaterial[] = []): void {
  node.mesh = model.meshes.push(mesh) - 1;
  node.materials = mesh.submeshes.map((_, slot) => {
    const [red, green, blue, alpha] = (saved[slot]?.color ?? [255, 255, 255, 255]).map((byte) => byte / 255);
    const material: Material = {
      name: `Material ${model.materials.length + 1}`,
      color: [srgbToLinear(red), srgbToLinear(green), srgbToLinear(blue), alpha],
      alphaMode: 'unstated',
    };
    return model.materials.push(material) - 1;
  });
}

/** Meshes with no tree around them. Each bind pose gives a bone, standing where it was bound. */
export function modelOfUnityMeshes(format: string, meshes: MeshWithBinds[]): Model {
  const model = emptyModel(format, []);
  for (const { mesh, inverseBinds } of meshes) {
    const node = createNode({ name: mesh.name });
    const parent = model.nodes.push(node) - 1;
    attach(model, node, mesh);
    if (!mesh.influences) continue;
    const joints = Array.from({ length: inverseBinds.length / 16 }, (_, bone) => {
      const pose = invertMatrix(new Float64Array(inverseBinds.subarray(bone * 16, bone * 16 + 16)));
      return model.nodes.push(createNode({ name: `Bone ${bone}`, parent, ...transformOf(pose) })) - 1;
    });
    node.skin = { joints, inverseBinds, trusted: false };
  }
  updateWorldMatrices(model);
  return model;
}

export function modelOfUnityModel({ nodes, renderers }: UnityModel): Model {
  const model = emptyModel(
    'unitymodel',
    nodes.map((node) => createNode({ name: node.name, parent: node.parent, ...mirrorTransform(node) })),
  );
  for (const renderer of renderers) {
    let node = model.nodes[renderer.node];
    if (node.mesh !== undefined) {
      node = createNode({ name: node.name, parent: renderer.node });
      model.nodes.push(node);
    }
    const { mesh, inverseBinds } = meshFromUnity(renderer.mesh, node.name);
    const skinned = mesh.influences !== undefined && renderer.bones.length > 0;
    attach(model, node, skinned ? mesh : { ...mesh, influences: undefined }, renderer.materials);
    if (!skinned) continue;
    const joints = Array.from({ length: inverseBinds.length / 16 }, (_, bone) => renderer.bones[bone] ?? -1);
    node.skin = { joints, inverseBinds, trusted: true };
  }
  updateWorldMatrices(model);
  return model;
}
