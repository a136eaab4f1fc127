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

/** Room for a stream's arrays, for the hash table, or for a column of the result: each has it in turn. */
function passingBytes(count: number, streams: WeldStream[]): number {
  let most = count * 10 + 16;
  for (const { values, width, indices } of streams) {
    most = Math.max(most, count * width * 4, values.byteLength + count * 4 + (indices?.byteLength ?? 0));
  }
  return most;
}

/** The arena that `weld` needs. */
export const weldBytes = (count: number, streams: WeldStream[]): number =>
  passingBytes(count, streams) + count * (strideOf(streams) + 1) * 4;

/** Merges those of `count` items that are equal in every stream. */
export function weld(arena: MeshArena, count: number, streams: WeldStream[]): Welded {
  const { kernels } = arena;
  const stride = strideOf(streams);
  const remap = arena.allocate(Uint32Array, count);
  const rows = arena.allocate(Uint32Array, count * stride).byteOffset;
  const passing = arena.allocate(Uint32Array, Math.ceil(passingBytes(count, streams) / 4));
  const { buffer, byteOffset: passingAt } = passing;

  let used = 0;
  function pointerTo(array: WeldStream['values'] | Int32Array | undefined): number {
    if (!array || array.buffer === buffer) return array?.byteOffset ?? 0;
    const words = array.byteLength / 4;
    passing.set(new Uint32Array(array.buffer, array.byteOffset, words), used);
    used += words;
    return passingAt + (used - words) * 4;
  }

  let column = rows;
  const columns = streams.map(({ values, width, elements, indices }) => {
    used = 0;
    kernels.fillColumn(
      column,
      stride,
      count,
      pointerTo(values),
      Math.floor(values.length / width),
      width,
      values instanceof Float64Array,
      pointerTo(elements),
      pointerTo(indices),
      indices?.length ?? 0,
    );
    column += width * 4;
    return column - width * 4;
  });

  const tableBits = Math.ceil(Math.log2(count * 1.2 + 2));
  passing.fill(0, 0, 2 ** tableBits);
  const vertexCount = kernels.weldRows(rows, stride, count, passingAt, tableBits, remap.byteOffset);

  function take(stream: WeldStream): ArrayBuffer {
    kernels.takeColumn(columns[streams.indexOf(stream)], stride, vertexCount, stream.width, passingAt);
    return passing.slice(0, vertexCount * stream.width).buffer;
  }
  return { vertexCount, remap, take };
}
