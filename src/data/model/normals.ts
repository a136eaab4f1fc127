import { openMeshKernels } from '../../kernels/mesh.ts';
import { type WeldStream, weld, weldBytes } from '../../kernels/weld.ts';
import type { Mesh } from './model.ts';
import { selectVertices } from './select-vertices.ts';

export type MeshWithNormals = Mesh & { normals: Float32Array };

/** Exporters write zeros or NaN where they have no normal, and Unity draws that black. */
const isBlank = (normals: Float32Array, at: number): boolean =>
  normals[at] === 0 && normals[at + 1] === 0 && normals[at + 2] === 0;

function hasBlank(normals: Float32Array): boolean {
  for (let at = 0; at < normals.length; at += 3) if (isBlank(normals, at)) return true;
  return false;
}

/** `normals`, with each blank one replaced by the mean of its triangles', weighted by area. No vertex splits. */
export function fillBlankNormals({ positions, indices }: Mesh, normals: Float32Array): Float32Array {
  if (!hasBlank(normals)) return normals;
  const sums = new Float64Array(normals.length);
  for (let corner = 0; corner < indices.length; corner += 3) {
    const first = indices[corner] * 3;
    const second = indices[corner + 1] * 3;
    const third = indices[corner + 2] * 3;
    if (!isBlank(normals, first) && !isBlank(normals, second) && !isBlank(normals, third)) continue;
    for (let axis = 0; axis < 3; axis++) {
      const next = (axis + 1) % 3;
      const last = (axis + 2) % 3;
      const face =
        (positions[second + next] - positions[first + next]) * (positions[third + last] - positions[first + last]) -
        (positions[second + last] - positions[first + last]) * (positions[third + next] - positions[first + next]);
      sums[first + axis] += face;
      sums[second + axis] += face;
      sums[third + axis] += face;
    }
  }
  const filled = normals.slice();
  for (let at = 0; at < filled.length; at += 3) {
    const length = isBlank(normals, at) ? Math.hypot(sums[at], sums[at + 1], sums[at + 2]) : 0;
    for (let axis = 0; length > 0 && axis < 3; axis++) filled[at + axis] = sums[at + axis] / length;
  }
  return filled;
}

/**
 * `mesh` with its own normals, if it has any. Otherwise they are computed as Unity does: smooth across UV seams,
 * and creased where faces meet at over 60 degrees. Vertices split at creases; triangles keep their order.
 */
export function withNormals(mesh: Mesh): MeshWithNormals {
  if (mesh.normals?.some((value) => value !== 0)) return { ...mesh, normals: fillBlankNormals(mesh, mesh.normals) };
  const vertexCount = mesh.positions.length / 3;
  const cornerCount = mesh.indices.length;
  // As doubles, so that -0 and 0 are one position.
  const positionStream: WeldStream = { values: new Float64Array(mesh.positions), width: 3 };
  using arena = openMeshKernels(
    weldBytes(vertexCount, [positionStream]) +
      weldBytes(cornerCount, [{ values: mesh.indices, width: 4 }]) +
      vertexCount * 16 +
      cornerCount * 36,
  );
  const indices = arena.adopt(mesh.indices);
  const normals = arena.allocate(Float32Array, cornerCount * 3);
  {
    using _smoothing = arena.scope();
    const points = weld(arena, vertexCount, [positionStream]);
    arena.kernels.smoothNormals(
      arena.adopt(mesh.positions).byteOffset,
      indices.byteOffset,
      cornerCount,
      points.remap.byteOffset,
      points.vertexCount,
      arena.zeros(Uint32Array, points.vertexCount + 2).byteOffset,
      arena.allocate(Uint32Array, cornerCount).byteOffset,
      arena.allocate(Float32Array, cornerCount * 4).byteOffset,
      normals.byteOffset,
    );
  }
  const vertexStream: WeldStream = { values: indices, width: 1 };
  const normalStream: WeldStream = { values: normals, width: 3 };
  const { remap, take } = weld(arena, cornerCount, [vertexStream, normalStream]);
  return {
    ...selectVertices(mesh, new Uint32Array(take(vertexStream))),
    normals: new Float32Array(take(normalStream)),
    indices: remap.slice(),
  };
}
