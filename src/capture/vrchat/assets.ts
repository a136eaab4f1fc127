import type { Bounds } from '../../core/geometry.ts';
import { type Level, slotsOf, TEXEL_BYTES, type TextureName, widthBitsOf } from '../../formats/vrchat/layout.ts';
import type { UnityAsset } from '../../unity/write/asset.ts';
import { meshAsset } from '../../unity/write/mesh.ts';
import { textureAsset } from '../../unity/write/texture.ts';
import type { Collider } from './collider/collider.ts';
import type { MadeLevel } from './level.ts';

const VERTEX_BYTES = 12;
/** Rising indices of four bytes pack to a fifth of what those of two do. */
const INDEX_BYTES = 4;
const PIECE_LENGTH = 2 ** 16;

export const TEXTURE_NAMES = Object.keys(TEXEL_BYTES) as TextureName[];

/** Mirroring y takes a PLY's axes to Unity's. */
export const inUnity = ({ min, max }: Bounds): Bounds => ({
  min: [min[0], -max[1], min[2]],
  max: [max[0], -min[1], max[2]],
});

export function levelTexture(name: string, level: Level, which: TextureName, data: Uint8Array): UnityAsset {
  const width = 2 ** widthBitsOf(level);
  const height = data.length / width / TEXEL_BYTES[which];
  return textureAsset({ name, width, height, format: which === 'tables' ? 'RGBAFloat' : 'RGBA32', data });
}

function* zeros(length: number): Generator<Uint8Array> {
  const piece = new Uint8Array(4 * PIECE_LENGTH);
  for (let left = length; left > 0; left -= piece.length) yield piece.subarray(0, left);
}

function* rising(count: number): Generator<ArrayBufferView> {
  const piece = new Uint32Array(PIECE_LENGTH);
  for (let first = 0; first < count; first += PIECE_LENGTH) {
    for (let index = 0; index < PIECE_LENGTH; index++) piece[index] = first + index;
    yield piece.subarray(0, count - first);
  }
}

/**
 * A triangle for each splat, which the shader places by its vertices' numbers. It is one submesh, since only within
 * one draw is the order of triangles certain.
 */
export function levelMesh(name: string, level: MadeLevel): UnityAsset {
  const count = 3 * slotsOf(level);
  const bounds = inUnity(level.bounds);
  return meshAsset({
    name,
    vertices: { byteLength: VERTEX_BYTES * count, pieces: zeros(VERTEX_BYTES * count) },
    normals: false,
    indices: { byteLength: INDEX_BYTES * count, pieces: rising(count) },
    indexBytes: INDEX_BYTES,
    submeshes: [{ topology: 'triangles', indexCount: count, firstVertex: 0, vertexCount: count, bounds }],
    bounds,
    isReadable: false,
  });
}

/** The level's textures and mesh. */
export function videoBytesOf(level: Level): number {
  const count = 3 * slotsOf(level);
  return TEXTURE_NAMES.reduce((sum, name) => sum + (level[name]?.length ?? 0), count * (VERTEX_BYTES + INDEX_BYTES));
}

export function colliderMesh(name: string, { positions, indices, bounds }: Collider): UnityAsset {
  const vertexCount = positions.length / 3;
  const indexBytes = vertexCount < 2 ** 16 ? 2 : 4;
  return meshAsset({
    name,
    vertices: positions,
    normals: false,
    indices: indexBytes === 2 ? Uint16Array.from(indices) : indices,
    indexBytes,
    submeshes: [{ topology: 'triangles', indexCount: indices.length, firstVertex: 0, vertexCount, bounds }],
    bounds,
  });
}
