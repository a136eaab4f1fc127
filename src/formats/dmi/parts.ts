import type { Model } from '../../data/model/model.ts';
import { multiplyMatrices } from '../../data/model/nodes.ts';
import { type FlatModel, flattenSurface } from '../unity-mesh/flatten.ts';
import { MAX_VERTICES, type UnityMesh, vertexCountOf } from '../unity-mesh/mesh.ts';
import { cutMesh, separateSubmeshes, splitMesh, weldUnityMesh } from '../unity-mesh/split.ts';
import { MAX_SUBMESHES, MAX_TRIANGLES, type UpAxis } from './codec.ts';

/** Takes (x, y, z) to (x, -z, y), which the importer's stock prefab turns upright again. */
const Y_TO_Z_UP = [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1];

export interface DmiPlan {
  up: UpAxis;
  /** 2 gives each material an image of its own, since only version 3 has submeshes. */
  version: 2 | 3;
}

function turnedToZUp(model: Model): Model {
  return { ...model, nodes: model.nodes.map((node) => ({ ...node, world: multiplyMatrices(Y_TO_Z_UP, node.world) })) };
}

/** The importer gives each submesh its own copy of the vertices that it uses, and its limit counts the copies. */
function splitForImporter(mesh: UnityMesh): UnityMesh[] {
  const separate = separateSubmeshes(mesh);
  const parts = splitMesh(separate, MAX_TRIANGLES);
  return parts.length === 1 && vertexCountOf(mesh) <= Math.min(vertexCountOf(separate), MAX_VERTICES) ? [mesh] : parts;
}

/** What a model draws, as few images as the importer's limits allow. No part has an empty submesh. */
export function dmiPartsOf(model: Model, { up, version }: DmiPlan): FlatModel[] {
  const flat = flattenSurface(up === 'z' ? turnedToZUp(model) : model);
  if (flat.materials.length === 0) return [];
  const mesh = weldUnityMesh(flat.mesh);
  const most = version === 2 ? 1 : MAX_SUBMESHES;
  const tables = Array.from({ length: Math.ceil(mesh.submeshes.length / most) }, (_, group) =>
    mesh.submeshes.slice(group * most, (group + 1) * most),
  );
  return (tables.length > 1 ? cutMesh(mesh, tables) : [mesh]).flatMap((group, number) =>
    splitForImporter(group).map((part) => ({
      mesh: { ...part, submeshes: part.submeshes.filter((count) => count > 0) },
      materials: part.submeshes.flatMap((count, slot) => (count > 0 ? [flat.materials[number * most + slot]] : [])),
    })),
  );
}
