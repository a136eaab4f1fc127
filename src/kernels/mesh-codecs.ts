import { defineKernels } from './arena.ts';

export type MeshCodecKernels = typeof import('#dist/kernels/mesh-codecs.js');

export const openMeshCodecKernels = defineKernels<MeshCodecKernels>('mesh-codecs');

/** As many as stay in the processor's nearest cache. */
const CACHED_INDICES = 8192;

/** Whether every index names one of `vertices`. */
export function indicesFit(indices: Uint32Array, vertices: number): boolean {
  using arena = openMeshCodecKernels(CACHED_INDICES * 4);
  const window = arena.allocate(Uint32Array, CACHED_INDICES);
  for (let at = 0; at < indices.length; at += CACHED_INDICES) {
    const piece = indices.subarray(at, at + CACHED_INDICES);
    window.set(piece);
    if (arena.kernels.highestIndex(window.byteOffset, piece.length) >>> 0 >= vertices) return false;
  }
  return true;
}

/** A copy mirrored in X, of x, y, z (width 3) or of tangents (width 4). */
export function mirrorVectors(vectors: Float32Array, width: 3 | 4): Float32Array {
  using arena = openMeshCodecKernels(vectors.byteLength);
  const mirrored = arena.adopt(vectors);
  arena.kernels.mirrorVectors(mirrored.byteOffset, mirrored.length, width);
  return mirrored.slice();
}

export function reverseWinding(indices: Uint32Array): Uint32Array {
  using arena = openMeshCodecKernels(indices.byteLength * 2);
  const source = arena.adopt(indices);
  const reversed = arena.allocate(Uint32Array, indices.length);
  arena.kernels.reverseWinding(source.byteOffset, reversed.byteOffset, indices.length);
  return reversed.slice();
}

/** The rows of `rowBytes` each that `sources` lists, in a buffer of their own. */
export function gatherRows(rows: ArrayBufferView, rowBytes: number, sources: Uint32Array): ArrayBuffer {
  using arena = openMeshCodecKernels(rows.byteLength + sources.length * (4 + rowBytes));
  const table = arena.adopt(new Uint8Array(rows.buffer, rows.byteOffset, rows.byteLength));
  const list = arena.adopt(sources);
  const gathered = arena.allocate(Uint8Array, sources.length * rowBytes);
  arena.kernels.gatherRows(table.byteOffset, list.byteOffset, sources.length, rowBytes, gathered.byteOffset);
  return gathered.slice().buffer;
}

export interface CompactedLists {
  /** Renumbered, with each list's vertices after those of the list before. */
  indices: Uint32Array;
  /** For each new vertex, its old number. */
  sources: Uint32Array;
  /** For each list, the number after its last vertex. */
  vertexEnds: number[];
}

/** Gives each of the lists that make up `indices` vertices of its own, and only those that it uses. */
export function compactLists(indices: Uint32Array, listLengths: number[], vertices: number): CompactedLists {
  using arena = openMeshCodecKernels(indices.byteLength * 2 + vertices * 4);
  const renumbered = arena.adopt(indices);
  const numbers = arena.zeros(Uint32Array, vertices);
  const sources = arena.allocate(Uint32Array, indices.length);
  let list = renumbered.byteOffset;
  let used = 0;
  const vertexEnds = listLengths.map((length) => {
    used = arena.kernels.compactVertices(list, length, numbers.byteOffset, sources.byteOffset, used);
    list += length * 4;
    return used;
  });
  return { indices: renumbered.slice(), sources: sources.slice(0, used), vertexEnds };
}

/** The triangles sorted by their keys, and the number of indices that each key has. */
export function groupTriangles(
  indices: Uint32Array,
  keys: Uint32Array,
  keyCount: number,
): { indices: Uint32Array; counts: number[] } {
  using arena = openMeshCodecKernels(indices.byteLength * 2 + keys.byteLength + keyCount * 8);
  const grouped = arena.allocate(Uint32Array, indices.length);
  const table = arena.zeros(Uint32Array, keyCount);
  arena.kernels.groupTriangles(
    arena.adopt(indices).byteOffset,
    arena.adopt(keys).byteOffset,
    keys.length,
    grouped.byteOffset,
    table.byteOffset,
    arena.allocate(Uint32Array, keyCount).byteOffset,
    keyCount,
  );
  return { indices: grouped.slice(), counts: [...table] };
}

export interface PartLimits {
  vertices: number;
  triangles: number;
}

export interface PartPlan {
  count: number;
  /** Each triangle's part. */
  parts: Uint32Array;
}

/** Shares triangles among as few parts as it can: in their order if that is best, else surface by surface. */
export function assignParts(indices: Uint32Array, vertices: number, limits: PartLimits): PartPlan {
  const triangles = indices.length / 3;
  using arena = openMeshCodecKernels((indices.length * 2 + triangles + vertices * 2 + limits.vertices) * 4);
  const { byteOffset: list } = arena.adopt(indices);
  const { byteOffset: members } = arena.allocate(Uint32Array, limits.vertices + 3);
  const stamps = arena.allocate(Uint32Array, vertices);
  const parts = arena.allocate(Uint32Array, triangles);
  const attempt = (starts: number, neighbours: number): PartPlan => ({
    count: arena.kernels.assignParts(
      list,
      triangles,
      limits.vertices,
      Math.min(limits.triangles, triangles),
      starts,
      neighbours,
      stamps.fill(0).byteOffset,
      members,
      parts.byteOffset,
    ),
    parts: parts.slice(),
  });

  const inOrder = attempt(0, 0);
  if (inOrder.count <= 2) return inOrder;
  const { byteOffset: starts } = arena.zeros(Uint32Array, vertices + 2);
  const { byteOffset: neighbours } = arena.allocate(Uint32Array, indices.length);
  arena.kernels.listNeighbours(list, indices.length, vertices, starts, neighbours);
  const spread = attempt(starts, neighbours);
  return spread.count < inOrder.count ? spread : inOrder;
}
