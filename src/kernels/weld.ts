import type { MeshArena } from './mesh.ts';

/** One attribute of the items to weld. Item i has the value numbered `indices[elements[i]]`. */
export interface WeldStream {
  /** 32-bit values are compared and kept bit for bit. Doubles, at most four wide, become finite floats. */
  values: Float32Array | Float64Array | Uint32Array;
  width: number;
  elements?: Uint32Array;
  indices?: Int32Array | Uint32Array;
}

export interface Welded {
  vertexCount: number;
  /** Each item's vertex, numbered in order of first use. It lies in the arena. */
  remap: Uint32Array;
  /** A stream's value for each vertex, in a buffer of its own. */
  take(stream: WeldStream): ArrayBuffer;
}

const strideOf = (streams: WeldStream[]): number => streams.reduce((sum, stream) => sum + stream.width, 0);

/** The arena that `weld` needs. */
export function weldBytes(count: number, streams: WeldStream[]): number {
  const inputs = streams.map(({ values, indices }) => values.byteLength + (indices?.byteLength ?? 0));
  return Math.max(...inputs) + count * (strideOf(streams) * 4 + 40);
}

/** Merges those of `count` items that are equal in every stream. */
export function weld(arena: MeshArena, count: number, streams: WeldStream[]): Welded {
  const { kernels } = arena;
  const stride = strideOf(streams);
  const remap = arena.allocate(Uint32Array, count);
  const rows = arena.allocate(Uint32Array, count * stride);
  const columnOf = (stream: WeldStream): number =>
    rows.byteOffset + 4 * strideOf(streams.slice(0, streams.indexOf(stream)));

  for (const stream of streams) {
    using _inputs = arena.scope();
    const { values, width, elements, indices } = stream;
    kernels.fillColumn(
      columnOf(stream),
      stride,
      count,
      arena.adopt(values).byteOffset,
      Math.floor(values.length / width),
      width,
      values instanceof Float64Array,
      elements ? arena.adopt(elements).byteOffset : 0,
      indices ? arena.adopt(indices).byteOffset : 0,
      indices?.length ?? 0,
    );
  }

  using _table = arena.scope();
  const tableBits = Math.ceil(Math.log2(count * 1.2 + 2));
  const table = arena.zeros(Uint32Array, 2 ** tableBits);
  const vertexCount = kernels.weldRows(rows.byteOffset, stride, count, table.byteOffset, tableBits, remap.byteOffset);

  function take(stream: WeldStream): ArrayBuffer {
    using _column = arena.scope();
    const column = arena.allocate(Uint32Array, vertexCount * stream.width);
    kernels.takeColumn(columnOf(stream), stride, vertexCount, stream.width, column.byteOffset);
    return column.slice().buffer;
  }
  return { vertexCount, remap, take };
}
