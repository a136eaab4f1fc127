import type { Bounds, Vec3 } from '../../core/geometry.ts';
import type { AssetData, UnityAsset } from './asset.ts';
import {
  FILE_HEADER,
  formatList,
  formatName,
  formatVector,
  MAIN_FILE_IDS,
  NO_STREAM_DATA,
  OBJECT_PREFIX,
} from './syntax.ts';

const TOPOLOGIES = { triangles: 0, points: 5 } as const;
const CHANNEL_COUNT = 14;
const VECTOR_BYTES = 12;

/** Submeshes follow each other in the index buffer. */
export interface Submesh {
  topology: keyof typeof TOPOLOGIES;
  indexCount: number;
  /** The lowest index used, and the highest less the lowest plus one. */
  firstVertex: number;
  vertexCount: number;
  bounds: Bounds;
}

export interface MeshData {
  name: string;
  /** Each vertex is a float32 position, followed by a float32 normal if `normals`. */
  vertices: AssetData;
  normals: boolean;
  indices: AssetData;
  indexBytes: 2 | 4;
  submeshes: Submesh[];
  /** Unity culls by these as stored, so they must hold whatever a shader makes of the vertices. */
  bounds: Bounds;
  /** False lets the game free its own copy once the GPU has one. True by default. */
  isReadable?: boolean;
}

function formatBounds({ min, max }: Bounds, indent: string): string {
  const center = min.map((low, axis) => Math.fround((low + max[axis]) / 2)) as Vec3;
  const extent = center.map((middle, axis) => Math.max(max[axis] - middle, middle - min[axis])) as Vec3;
  return `\n${indent}m_Center: ${formatVector(center)}\n${indent}m_Extent: ${formatVector(extent)}`;
}

function formatSubmeshes({ submeshes, indexBytes }: MeshData): string {
  let nextByte = 0;
  const items = submeshes.map(({ topology, indexCount, firstVertex, vertexCount, bounds }) => {
    const firstByte = nextByte;
    nextByte += indexCount * indexBytes;
    return `serializedVersion: 2
    firstByte: ${firstByte}
    indexCount: ${indexCount}
    topology: ${TOPOLOGIES[topology]}
    baseVertex: 0
    firstVertex: ${firstVertex}
    vertexCount: ${vertexCount}
    localAABB:${formatBounds(bounds, '      ')}`;
  });
  return formatList(items, '  ');
}

function formatChannels(vectorCount: number): string {
  const items = Array.from({ length: CHANNEL_COUNT }, (_, channel) => {
    const [offset, dimension] = channel < vectorCount ? [channel * VECTOR_BYTES, 3] : [0, 0];
    return `stream: 0\n      offset: ${offset}\n      format: 0\n      dimension: ${dimension}`;
  });
  return formatList(items, '    ');
}

const NO_PACKED_INTEGERS = '\n      m_NumItems: 0\n      m_Data: \n      m_BitSize: 0';
const NO_PACKED_FLOATS =
  '\n      m_NumItems: 0\n      m_Range: 0\n      m_Start: 0\n      m_Data: \n      m_BitSize: 0';

/** A Mesh as Unity 2022.3 saves it. Builds do not compress the vertices of one that is readable. */
export function meshAsset(mesh: MeshData): UnityAsset {
  const vectorCount = mesh.normals ? 2 : 1;
  const keeps = Number(mesh.isReadable ?? true);
  const head = `${FILE_HEADER}--- !u!43 &${MAIN_FILE_IDS.mesh}
Mesh:
${OBJECT_PREFIX}
  m_Name: ${formatName(mesh.name)}
  serializedVersion: 11
  m_SubMeshes:${formatSubmeshes(mesh)}
  m_Shapes:
    vertices: []
    shapes: []
    channels: []
    fullWeights: []
  m_BindPose: []
  m_BoneNameHashes: 
  m_RootBoneNameHash: 0
  m_BonesAABB: []
  m_VariableBoneCountWeights:
    m_Data: 
  m_MeshCompression: 0
  m_IsReadable: ${keeps}
  m_KeepVertices: ${keeps}
  m_KeepIndices: ${keeps}
  m_IndexFormat: ${mesh.indexBytes === 2 ? 0 : 1}
  m_IndexBuffer: `;
  const middle = `
  m_VertexData:
    serializedVersion: 3
    m_VertexCount: ${mesh.vertices.byteLength / (vectorCount * VECTOR_BYTES)}
    m_Channels:${formatChannels(vectorCount)}
    m_DataSize: ${mesh.vertices.byteLength}
    _typelessdata: `;
  const tail = `
  m_CompressedMesh:
    m_Vertices:${NO_PACKED_FLOATS}
    m_UV:${NO_PACKED_FLOATS}
    m_Normals:${NO_PACKED_FLOATS}
    m_Tangents:${NO_PACKED_FLOATS}
    m_Weights:${NO_PACKED_INTEGERS}
    m_NormalSigns:${NO_PACKED_INTEGERS}
    m_TangentSigns:${NO_PACKED_INTEGERS}
    m_FloatColors:${NO_PACKED_FLOATS}
    m_BoneIndices:${NO_PACKED_INTEGERS}
    m_Triangles:${NO_PACKED_INTEGERS}
    m_UVInfo: 0
  m_LocalAABB:${formatBounds(mesh.bounds, '    ')}
  m_MeshUsageFlags: 0
  m_CookingOptions: 30
  m_BakedConvexCollisionMesh: 
  m_BakedTriangleCollisionMesh: 
  m_MeshMetrics[0]: 1
  m_MeshMetrics[1]: 1
  m_MeshOptimizationFlags: 1
${NO_STREAM_DATA}`;
  return { type: 'mesh', parts: [head, mesh.indices, middle, mesh.vertices, tail] };
}
