import type { Model } from '../../data/model/model.ts';
import { updateWorldMatrices } from '../../data/model/nodes.ts';
import { mirrorVectors } from '../../kernels/mesh-codecs.ts';
import type { UnityMesh } from '../unity-mesh/mesh.ts';
import { meshFromUnity, modelOfUnityMeshes } from '../unity-mesh/to-model.ts';
import type { DmiImage } from './codec.ts';

const Z_TO_Y_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1];
const SAMPLED_TRIANGLES = 2000;

/**
 * The Blender exporter mirrors positions in X but not normals. It shows in normals that agree with their
 * faces in Y and Z, and disagree in X.
 */
function hasUnmirroredNormals({ positions, normals, indices }: UnityMesh): boolean {
  const agreement = [0, 0, 0];
  const step = 3 * Math.ceil(indices.length / 3 / SAMPLED_TRIANGLES);
  for (let at = 0; at < indices.length && normals.length > 0; at += step) {
    const [first, second, third] = Array.from(indices.subarray(at, at + 3), (vertex) => vertex * 3);
    const edge = (to: number, axis: number): number => positions[to + (axis % 3)] - positions[first + (axis % 3)];
    for (let axis = 0; axis < 3; axis++) {
      const face = edge(second, axis + 1) * edge(third, axis + 2) - edge(second, axis + 2) * edge(third, axis + 1);
      agreement[axis] += face * (normals[first + axis] + normals[second + axis] + normals[third + axis]);
    }
  }
  return agreement[0] < 0 && agreement[1] + agreement[2] >= 0;
}

const mended = (mesh: UnityMesh): UnityMesh =>
  hasUnmirroredNormals(mesh) ? { ...mesh, normals: mirrorVectors(mesh.normals, 3) } : mesh;

/** The meshes of one model's images, standing as they do on a prefab that suits their up axis. */
export function modelOfDmi(...images: DmiImage[]): Model {
  const meshes = images.map(({ mesh }) => meshFromUnity(mended(mesh), 'Mesh'));
  const model = modelOfUnityMeshes('dmi', meshes);
  if (images[0].up === 'z') model.root.set(Z_TO_Y_UP);
  updateWorldMatrices(model);
  return model;
}
