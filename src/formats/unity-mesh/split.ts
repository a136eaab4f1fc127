import { submeshesOf } from '../../data/model/submeshes.ts';
import { openMeshKernels } from '../../kernels/mesh.ts';
import { assignParts, compactLists, gatherRows, groupTriangles } from '../../kernels/mesh-codecs.ts';
import { weld, weldBytes } from '../../kernels/weld.ts';
import {
  ARRAY_TYPES,
  ATTRIBUTES,
  type Attribute,
  MAX_VERTICES,
  type UnityMesh,
  vertexCountOf,
  WIDTHS,
} from './mesh.ts';

const attributesOf = (mesh: UnityMesh): Attribute[] => ATTRIBUTES.filter((name) => mesh[name].length > 0);

const rowBytesOf = (name: Attribute): number => WIDTHS[name] * ARRAY_TYPES[name].BYTES_PER_ELEMENT;

const total = (counts: number[]): number => counts.reduce((sum, count) => sum + count, 0);

/** `mesh` with each of its attributes replaced. */
function withAttributes(mesh: UnityMesh, bytesOf: (name: Attribute) => ArrayBuffer): UnityMesh {
  const arrays = attributesOf(mesh).map((name) => [name, new ARRAY_TYPES[name](bytesOf(name))]);
  return { ...mesh, ...Object.fromEntries(arrays) };
}

/** Merges vertices that are the same in every attribute. */
export function weldUnityMesh(mesh: UnityMesh): UnityMesh {
  const names = attributesOf(mesh);
  const count = vertexCountOf(mesh);
  const streams = names.map((name) => {
    const { buffer, byteOffset, byteLength } = mesh[name];
    return { values: new Uint32Array(buffer, byteOffset, byteLength / 4), width: rowBytesOf(name) / 4 };
  });
  using arena = openMeshKernels(weldBytes(count, streams));
  const { vertexCount, remap, take } = weld(arena, count, streams);
  if (vertexCount === count) return mesh;
  const indices = new Uint32Array(mesh.indices.length);
  for (let at = 0; at < indices.length; at++) indices[at] = remap[mesh.indices[at]];
  return { ...withAttributes(mesh, (name) => take(streams[names.indexOf(name)])), indices };
}

/** Copies vertices so that no two of the lists that make up `indices` share one, and drops unused ones. */
function separateLists(mesh: UnityMesh, listLengths: number[]): { mesh: UnityMesh; vertexEnds: number[] } {
  const { indices, sources, vertexEnds } = compactLists(mesh.indices, listLengths, vertexCountOf(mesh));
  const gathered = withAttributes(mesh, (name) => gatherRows(mesh[name], rowBytesOf(name), sources));
  return { mesh: { ...gathered, indices }, vertexEnds };
}

export const separateSubmeshes = (mesh: UnityMesh): UnityMesh => separateLists(mesh, mesh.submeshes).mesh;

/** Cuts the indices, in their order, into meshes with these submesh tables. */
export function cutMesh(whole: UnityMesh, tables: number[][]): UnityMesh[] {
  const lengths = tables.map(total);
  const { mesh, vertexEnds } = separateLists(whole, lengths);
  return submeshesOf(lengths).map(({ start, count }, part) => {
    const first = vertexEnds[part - 1] ?? 0;
    const indices = mesh.indices.subarray(start, start + count);
    for (let at = 0; first > 0 && at < count; at++) indices[at] -= first;
    const arrays = attributesOf(mesh).map((name) => [
      name,
      mesh[name].subarray(first * WIDTHS[name], vertexEnds[part] * WIDTHS[name]),
    ]);
    return { ...mesh, ...Object.fromEntries(arrays), indices, submeshes: tables[part] };
  });
}

/** Parts of at most 65,535 vertices. Each has all of the submesh slots, some perhaps empty, and all bind poses. */
export function splitMesh(mesh: UnityMesh, maxTriangles = Infinity): UnityMesh[] {
  if (vertexCountOf(mesh) <= MAX_VERTICES && mesh.indices.length / 3 <= maxTriangles) return [mesh];
  const limits = { vertices: MAX_VERTICES, triangles: maxTriangles };
  const { count, parts: keys } = assignParts(mesh.indices, vertexCountOf(mesh), limits);
  const slots = mesh.submeshes.length;
  for (const [slot, { start, count: length }] of submeshesOf(mesh.submeshes).entries()) {
    for (let triangle = start / 3; triangle < (start + length) / 3; triangle++) {
      keys[triangle] = keys[triangle] * slots + slot;
    }
  }
  const { indices, counts } = groupTriangles(mesh.indices, keys, count * slots);
  const tables = Array.from({ length: count }, (_, part) => counts.slice(part * slots, (part + 1) * slots));
  return cutMesh({ ...mesh, indices }, tables);
}

/** The mesh as it is if it fits. Otherwise it is welded, and split if it must be. */
export function fitMesh(mesh: UnityMesh): UnityMesh[] {
  return vertexCountOf(mesh) <= MAX_VERTICES ? [mesh] : splitMesh(weldUnityMesh(mesh));
}
