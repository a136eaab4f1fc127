import { joinArrays } from '../../data/model/join-arrays.ts';
import type { Material, Mesh, ModelNode } from '../../data/model/model.ts';
import { fillBlankNormals, withNormals } from '../../data/model/normals.ts';
import { indexListsOf } from '../../data/model/submeshes.ts';
import { withTextureUvs } from '../../data/model/texture-uvs.ts';
import { mirrorVectors, reverseWinding } from '../../kernels/mesh-codecs.ts';
import { createUnityMesh, MAX_VERTICES, type UnityMesh } from './mesh.ts';

/** `mesh` mirrored into Unity's space, without its weights. */
export function unityMeshOf(mesh: Mesh): UnityMesh {
  const result = createUnityMesh({
    positions: mirrorVectors(mesh.positions, 3),
    indices: reverseWinding(joinArrays(Uint32Array, indexListsOf(mesh.indices, mesh.submeshes))),
    submeshes: mesh.submeshes.map(({ count }) => count),
  });
  if (mesh.normals) result.normals = mirrorVectors(mesh.normals, 3);
  if (mesh.tangents) result.tangents = mirrorVectors(mesh.tangents, 4);
  if (mesh.uv0) result.uv0 = mesh.uv0;
  if (mesh.uv1) result.uv1 = mesh.uv1;
  if (mesh.colors) result.colors = colorBytesOf(mesh.colors);
  return result;
}

export function colorBytesOf(colors: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8ClampedArray(colors.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = colors[at] * 255;
  return new Uint8Array(bytes.buffer);
}

/** Normals that the source lacks have creases, unless only the creases would force the mesh into two parts. */
function withNormalsThatFit(mesh: Mesh): Mesh {
  const creased = withNormals(mesh);
  if (mesh.positions.length > MAX_VERTICES * 3 || creased.positions.length <= MAX_VERTICES * 3) return creased;
  return { ...mesh, normals: fillBlankNormals(mesh, new Float32Array(mesh.positions.length)) };
}

/** Adds what these loaders do not work out for themselves: normals, and the UVs that the textures need. */
export function readyForUnity(mesh: Mesh, node: ModelNode, materials: Material[]): Mesh {
  const textures = node.materials.map((material) => materials[material]?.texture);
  return withTextureUvs(withNormalsThatFit(mesh), textures);
}
