import { openMeshKernels } from '../kernels/mesh.ts';
import { type WeldStream, weld, weldBytes } from '../kernels/weld.ts';
import type { Mesh } from './model.ts';
import { selectVertices } from './select-vertices.ts';

export type MeshWithNormals = Mesh & { normals: Float32Array };

/**
 * `mesh` itself if it has normals. Otherwise they are computed as Unity does: smooth across UV seams, and
 * creased where faces meet at over 60 degrees. Vertices split at creases; triangles keep their order.
 */
export function withNormals(mesh: Mesh): MeshWithNormals {
  if (mesh.normals) return mesh as MeshWithNormals;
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
