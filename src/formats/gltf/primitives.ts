import type { GLTF } from '@gltf-transform/core';
import type { DecoderModule } from 'draco3dgltf';
import { accessorOf, normalise, readFloats, readIndices } from './accessors.ts';
import type { BufferViews } from './buffers.ts';
import { damaged, extensionOf } from './document.ts';
import { DRACO_EXTENSION, type DracoPrimitive, decodeDraco } from './draco.ts';

const [TRIANGLES, STRIP, FAN] = [4, 5, 6] as const;

/** The vertices of one primitive, or of several that share their accessors, as VRM's do. */
export interface VertexBlock {
  /** Where it starts among its mesh's vertices. */
  first: number;
  count: number;
  primitive: GLTF.IMeshPrimitive;
  positions: Float32Array;
  /** Another attribute with `width` numbers a vertex, if the primitive has it. */
  read(name: string, width: number): Float32Array | undefined;
  /** Those of a Draco primitive. */
  indices?: Uint32Array;
}

export const isSurface = ({ mode = TRIANGLES, attributes }: GLTF.IMeshPrimitive): boolean =>
  mode >= TRIANGLES && attributes.POSITION !== undefined;

export function readVertexBlock(
  views: BufferViews,
  draco: DecoderModule | undefined,
  primitive: GLTF.IMeshPrimitive,
  first: number,
): VertexBlock {
  const compressed = extensionOf<DracoPrimitive>(primitive, DRACO_EXTENSION);
  const unpacked = compressed && draco && decodeDraco(draco, views, compressed);
  const readAny = (name: string, width: number): Float32Array => {
    const index = primitive.attributes[name];
    const values = unpacked?.attributes.get(name);
    return values ? normalise(values, accessorOf(views, index)) : readFloats(views, index, width);
  };
  const positions = readAny('POSITION', 3);
  const count = Math.floor(positions.length / 3);
  const read = (name: string, width: number): Float32Array | undefined => {
    if (primitive.attributes[name] === undefined) return undefined;
    const values = readAny(name, width);
    if (values.length !== count * width) throw damaged(`a primitive's ${name} does not match its positions`);
    return values;
  };
  return { first, count, primitive, positions, read, indices: unpacked?.indices };
}

function unroll(corners: Uint32Array, mode: number): Uint32Array {
  const triangles = new Uint32Array(Math.max(corners.length - 2, 0) * 3);
  for (let triangle = 0; triangle * 3 < triangles.length; triangle++) {
    const odd = mode === FAN ? 0 : triangle % 2;
    triangles[triangle * 3] = corners[mode === FAN ? 0 : triangle];
    triangles[triangle * 3 + 1] = corners[triangle + 1 + odd];
    triangles[triangle * 3 + 2] = corners[triangle + 2 - odd];
  }
  return triangles;
}

/** Adds `first` to each corner. False if one is not below `count`. */
function shift(corners: Uint32Array, first: number, count: number): boolean {
  for (let at = 0; at < corners.length; at++) {
    if (corners[at] >= count) return false;
    corners[at] += first;
  }
  return true;
}

/** A primitive's vertices in the order that it uses them, as indices into its mesh's. */
export function readCorners(views: BufferViews, { indices }: GLTF.IMeshPrimitive, block: VertexBlock): Uint32Array {
  views.reserve(block.count);
  const corners =
    block.indices?.slice() ??
    (indices === undefined ? new Uint32Array(block.count).map((_, vertex) => vertex) : readIndices(views, indices));
  if (!shift(corners, block.first, block.count)) throw damaged('a triangle uses a vertex that is not there');
  return corners;
}

export function readTriangles(views: BufferViews, primitive: GLTF.IMeshPrimitive, block: VertexBlock): Uint32Array {
  const { mode = TRIANGLES } = primitive;
  const corners = readCorners(views, primitive, block);
  const isList = block.indices !== undefined || (mode !== STRIP && mode !== FAN);
  return isList ? corners.subarray(0, corners.length - (corners.length % 3)) : unroll(corners, mode);
}
