import { AssetError } from '../../core/errors.ts';
import { checkPartCount } from '../../data/model/limits.ts';
import { ByteReader } from '../byte-reader.ts';
import { ByteWriter } from '../byte-writer.ts';
import { checkUnityMesh, createUnityMesh, damagedMesh, type UnityMesh } from './mesh.ts';
import { isUnityMesh } from './signatures.ts';

const CHUNK = {
  positions: 1,
  uvs: 2,
  triangles: 3,
  submeshes: 4,
  normals: 5,
  tangents: 6,
  colors: 7,
  boneWeights: 8,
  bindPoses: 9,
} as const;

export interface UnityMeshEncoding {
  /** Adds chunk 3, the triangles as one list, unless the mesh has colours. */
  triangles?: boolean;
}

/**
 * Writes the seven chunks that the original reader knows by default, in its writer's order. That reader
 * skips any other chunk twice and loses its place, so there is room for just one more, at the very end.
 */
export function writeUnityMesh(mesh: UnityMesh, { triangles }: UnityMeshEncoding = {}): ByteWriter {
  const chunks: [id: number, ...payload: ArrayBufferView[]][] = [
    [CHUNK.positions, mesh.positions],
    [CHUNK.uvs, Int32Array.of(mesh.uv0.byteLength, mesh.uv1.byteLength), mesh.uv0, mesh.uv1],
    [CHUNK.submeshes, Int32Array.of(mesh.submeshes.length), Int32Array.from(mesh.submeshes), mesh.indices],
    [CHUNK.normals, mesh.normals],
    [CHUNK.tangents, mesh.tangents],
    [CHUNK.boneWeights, mesh.boneWeights],
    [CHUNK.bindPoses, mesh.bindPoses],
  ];
  if (mesh.colors.length > 0) chunks.push([CHUNK.colors, mesh.colors]);
  else if (triangles) chunks.push([CHUNK.triangles, mesh.indices]);

  const writer = new ByteWriter().text('UNM').uint8(2).int32(chunks.length);
  for (const [id, ...payload] of chunks) {
    writer.uint16(id).int32(payload.reduce((sum, piece) => sum + piece.byteLength, 0));
    for (const piece of payload) writer.array(piece);
  }
  return writer;
}

/** A UnityMesh file, version 2. */
export function encodeUnityMesh(mesh: UnityMesh, encoding?: UnityMeshEncoding): Uint8Array {
  return writeUnityMesh(mesh, encoding).finish();
}

function copyWords(chunk: ByteReader, length = chunk.remaining): ArrayBuffer {
  if (length % 4 !== 0) throw damagedMesh('a chunk ends in the middle of a number');
  return chunk.copy(length);
}

function readChunk(mesh: UnityMesh, id: number, chunk: ByteReader): void {
  switch (id) {
    case CHUNK.positions:
      mesh.positions = new Float32Array(copyWords(chunk));
      break;
    case CHUNK.uvs: {
      const lengths = chunk.remaining > 0 ? [chunk.int32(), chunk.int32()] : [0, 0];
      [mesh.uv0, mesh.uv1] = lengths.map((length) => new Float32Array(copyWords(chunk, length)));
      break;
    }
    case CHUNK.triangles:
      // After chunk 4 this repeats the same triangles without their submeshes.
      if (chunk.bytes.equals(new Uint8Array(mesh.indices.buffer))) break;
      mesh.indices = new Uint32Array(copyWords(chunk));
      mesh.submeshes = [mesh.indices.length];
      break;
    case CHUNK.submeshes:
      mesh.submeshes = [...new Int32Array(chunk.copy(checkPartCount(chunk.int32(), 'submeshes') * 4))];
      mesh.indices = new Uint32Array(copyWords(chunk));
      break;
    case CHUNK.normals:
      mesh.normals = new Float32Array(copyWords(chunk));
      break;
    case CHUNK.tangents:
      mesh.tangents = new Float32Array(copyWords(chunk));
      break;
    case CHUNK.colors:
      mesh.colors = new Uint8Array(chunk.copy(chunk.remaining));
      break;
    case CHUNK.boneWeights:
      mesh.boneWeights = new Uint32Array(copyWords(chunk));
      break;
    case CHUNK.bindPoses:
      mesh.bindPoses = new Float32Array(copyWords(chunk));
  }
}

/** Reads versions 1 and 2, skipping unknown chunks. */
export function decodeUnityMesh(bytes: Uint8Array): UnityMesh {
  const reader = new ByteReader(bytes, 'The UnityMesh file');
  if (!isUnityMesh(reader.take(4))) {
    throw new AssetError('not-unitymesh', 'The data does not start with "UNM". Check that it is a UnityMesh file.');
  }
  const version = bytes[3];
  if (version !== 1 && version !== 2) {
    throw new AssetError('unsupported-version', `UnityMesh version ${version} is unknown. Export version 1 or 2.`);
  }
  // Version 1 has no count. Version 2 may be followed by the rest of an older, longer file.
  const chunkCount = version === 2 ? reader.int32() >>> 0 : undefined;
  const mesh = createUnityMesh();
  let hasTriangles = false;
  for (let index = 0; chunkCount === undefined ? reader.remaining > 0 : index < chunkCount; index++) {
    const id = reader.uint16();
    const chunk = reader.section(reader.int32());
    hasTriangles ||= id === CHUNK.triangles || id === CHUNK.submeshes;
    // Version 1 wrote only three quarters of the tangents.
    if (version === 2 || id !== CHUNK.tangents) readChunk(mesh, id, chunk);
  }
  if (!hasTriangles) throw damagedMesh('it has no chunk of triangles');
  return checkUnityMesh(mesh);
}
