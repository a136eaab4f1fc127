import { AssetError } from '../../core/errors.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { BlendShape, Mesh, Model, ShapeOffsets } from '../../data/model/model.ts';
import { openMeshCodecKernels } from '../../kernels/mesh-codecs.ts';
import { parseDocument, splitDocuments } from '../unity-yaml/documents.ts';
import { hexOf, listOf, mapOf, numberOf, textOf, type UnityMap, vectorOf } from '../unity-yaml/values.ts';
import { decodeHex, VertexData, wholeNumberOf } from './asset-vertices.ts';
import { checkUnityMesh, createUnityMesh, damagedMesh } from './mesh.ts';
import { type MeshWithBinds, meshFromUnity, modelOfUnityMeshes } from './to-model.ts';

const MESH_CLASS = 43;
const TOPOLOGY = { triangles: 0, strip: 1, quads: 2 };

function refuseHiddenData(fields: UnityMap): void {
  if (numberOf(fields.m_MeshCompression) !== 0) {
    throw new AssetError(
      'compressed-mesh',
      'The mesh is compressed. In Unity, set Mesh Compression to Off and save it again.',
    );
  }
  if (textOf(mapOf(fields.m_StreamData).path) !== '') {
    throw new AssetError(
      'streamed-mesh',
      'The mesh keeps its vertices in another file. Save it again from the Unity editor.',
    );
  }
}

/** Lines and points have no triangles. */
function trianglesOf(corners: Uint16Array | Uint32Array, topology: number): Uint32Array {
  if (topology === TOPOLOGY.triangles)
    return new Uint32Array(corners.subarray(0, corners.length - (corners.length % 3)));
  if (topology !== TOPOLOGY.quads && topology !== TOPOLOGY.strip) return new Uint32Array();
  const quads = topology === TOPOLOGY.quads;
  const pattern = quads ? [0, 1, 2, 0, 2, 3] : [0, 1, 2, 2, 1, 3];
  const count = quads ? (corners.length >> 2) * 2 : Math.max(0, corners.length - 2);
  return new Uint32Array(count * 3).map((_, at) => corners[Math.floor(at / 6) * (quads ? 4 : 2) + pattern[at % 6]]);
}

function readSubmeshes(fields: UnityMap, { buffer, byteOffset, length }: Uint8Array): Uint32Array[] {
  const IndexArray = numberOf(fields.m_IndexFormat) === 1 ? Uint32Array : Uint16Array;
  const size = IndexArray.BYTES_PER_ELEMENT;
  let total = 0;
  return listOf(fields.m_SubMeshes).map((entry) => {
    const submesh = mapOf(entry);
    const [start, count] = [wholeNumberOf(submesh.firstByte), wholeNumberOf(submesh.indexCount)];
    if (start % size !== 0 || start + count * size > length) throw damagedMesh('a submesh runs past its indices');
    // Submeshes may share indices, to draw a surface with several materials.
    total += count * size;
    if (total > length * 64) throw damagedMesh('its submeshes repeat its indices over 64 times');
    const corners = new IndexArray(buffer as ArrayBuffer, byteOffset + start, count);
    const triangles = trianglesOf(corners, numberOf(submesh.topology));
    const base = wholeNumberOf(submesh.baseVertex);
    return base === 0 ? triangles : triangles.map((index) => index + base);
  });
}

function readBoneWeights(fields: UnityMap, vertices: VertexData): Uint32Array {
  const bones = vertices.read('bones', 4);
  const weights = vertices.read('weights', 4);
  // Until Unity 2018.2, weights were a list of their own.
  const listed = listOf(fields.m_Skin).map(mapOf);
  const words = new Uint32Array((bones ? vertices.count : listed.length) * 8);
  const floats = new Float32Array(words.buffer);
  for (let vertex = 0; vertex < words.length / 8; vertex++) {
    for (let slot = 0; slot < 4; slot++) {
      const at = vertex * 8 + slot;
      if (bones) {
        words[at] = bones[vertex * 4 + slot];
        floats[at + 4] = weights ? weights[vertex * 4 + slot] : Number(slot === 0);
      } else {
        words[at] = numberOf(listed[vertex][`boneIndex[${slot}]`]);
        floats[at + 4] = numberOf(listed[vertex][`weight[${slot}]`]);
      }
    }
  }
  return words;
}

function readBindPoses(fields: UnityMap): Float32Array {
  const cells = Array.from({ length: 16 }, (_, cell) => `e${cell % 4}${cell >> 2}`);
  return Float32Array.from(
    listOf(fields.m_BindPose).flatMap((pose) => cells.map((cell) => numberOf(mapOf(pose)[cell]))),
  );
}

/** Each shape's last frame, which is the one at full weight. */
function readBlendShapes({ channels, shapes, vertices }: UnityMap, vertexCount: number): BlendShape[] {
  return listOf(channels).map((entry) => {
    const { name, frameIndex, frameCount } = mapOf(entry);
    function load(): ShapeOffsets {
      const frame = mapOf(listOf(shapes)[wholeNumberOf(frameIndex) + wholeNumberOf(frameCount) - 1]);
      const first = wholeNumberOf(frame.firstVertex);
      const moves = listOf(vertices)
        .slice(first, first + wholeNumberOf(frame.vertexCount))
        .map(mapOf)
        .filter(({ index }) => wholeNumberOf(index) < vertexCount);
      return {
        vertices: Uint32Array.from(moves, ({ index }) => wholeNumberOf(index)),
        offsets: Float32Array.from(moves.map(({ vertex }) => vectorOf(vertex)).flatMap(([x, y, z]) => [-x, y, z])),
      };
    }
    return { name: textOf(name), weight: 0, load };
  });
}

/** The fields of a Mesh object, in an asset or inside a scene, mirrored into a model's space. */
export function meshFromUnityDocument(fields: UnityMap): MeshWithBinds {
  refuseHiddenData(fields);
  if (fields.m_VertexData === undefined) throw damagedMesh('it has no vertex data');
  const vertexFields = mapOf(fields.m_VertexData);
  const indexDigits = hexOf(fields.m_IndexBuffer);
  const vertexDigits = hexOf(vertexFields._typelessdata).length;
  const mostVertices = Math.min(wholeNumberOf(vertexFields.m_VertexCount), vertexDigits);
  using arena = openMeshCodecKernels(indexDigits.length + vertexDigits + mostVertices * 16);
  const vertices = new VertexData(arena, vertexFields, numberOf(fields.serializedVersion, 11));
  const lists = readSubmeshes(fields, decodeHex(arena, indexDigits));
  const none = new Float32Array();
  const unityMesh = createUnityMesh({
    positions: vertices.read('position', 3) ?? none,
    normals: vertices.read('normal', 3) ?? none,
    tangents: vertices.read('tangent', 4) ?? none,
    uv0: vertices.read('uv0', 2) ?? none,
    uv1: vertices.read('uv1', 2) ?? none,
    boneWeights: readBoneWeights(fields, vertices),
    bindPoses: readBindPoses(fields),
    indices: joinArrays(Uint32Array, lists),
    submeshes: lists.map(({ length }) => length),
  });
  const converted = meshFromUnity(checkUnityMesh(unityMesh), textOf(fields.m_Name));
  const mesh: Mesh = {
    ...converted.mesh,
    colors: unityMesh.positions.length > 0 ? vertices.read('color', 4) : undefined,
    blendShapes: readBlendShapes(mapOf(fields.m_Shapes), unityMesh.positions.length / 3),
  };
  return { ...converted, mesh };
}

/** A text-serialised Unity asset as a model of the meshes in it. */
export function decodeMeshAsset(bytes: Uint8Array): Model {
  const meshes = splitDocuments(bytes)
    .filter(({ classId }) => classId === MESH_CLASS)
    .map((document) => meshFromUnityDocument(parseDocument(document)));
  if (meshes.length === 0) {
    throw new AssetError(
      'no-mesh',
      'The Unity file holds no Mesh. Give a Mesh asset, or list a scene or prefab under "worlds".',
    );
  }
  return modelOfUnityMeshes('unity-asset', meshes);
}
