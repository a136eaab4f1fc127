import type { Vec3 } from '../../core/geometry.ts';
import { formatFloat, formatList, formatReference, formatVector, OBJECT_PREFIX, type Reference } from './syntax.ts';

export interface PrefabRenderer {
  mesh: Reference;
  /** One for each submesh. */
  materials: Reference[];
  /** Whether it casts and receives shadows and uses light and reflection probes. */
  lit: boolean;
}

export interface LodGroup {
  center: Vec3;
  size: number;
  /** Each shows the renderers of the objects `ids` down to this share of the screen's `height`. */
  levels: { height: number; ids: number[] }[];
}

const CLASS_IDS = { GameObject: 1, Transform: 4, MeshRenderer: 23, MeshFilter: 33, MeshCollider: 64, LODGroup: 205 };
export type ClassName = keyof typeof CLASS_IDS;

const IDS_PER_CLASS = 1e9;
const MOST_OBJECT_IDS = 1e6;

/**
 * Scenes refer to these, so they depend only on an object's id. They are clear of 100100000, which stands for
 * the prefab itself.
 */
export const fileId = (className: ClassName, id: number): number => CLASS_IDS[className] * IDS_PER_CLASS + id;

/** Unity's own are random numbers of 63 bits. */
export function isGeneratedFileId(classId: number, id: string): boolean {
  const place = Number(id) - classId * IDS_PER_CLASS;
  return place >= 0 && place < MOST_OBJECT_IDS;
}

export const link = (className: ClassName, id: number): string => `{fileID: ${fileId(className, id)}}`;

export const opening = (className: ClassName, id: number): string =>
  `--- !u!${CLASS_IDS[className]} &${fileId(className, id)}\n${className}:\n${OBJECT_PREFIX}`;

export function formatRenderer({ mesh, materials, lit }: PrefabRenderer, id: number): string {
  const lighting = Number(lit);
  return `${opening('MeshFilter', id)}
  m_GameObject: ${link('GameObject', id)}
  m_Mesh: ${formatReference(mesh)}
${opening('MeshRenderer', id)}
  m_GameObject: ${link('GameObject', id)}
  m_Enabled: 1
  m_CastShadows: ${lighting}
  m_ReceiveShadows: ${lighting}
  m_DynamicOccludee: 1
  m_StaticShadowCaster: 0
  m_MotionVectors: 1
  m_LightProbeUsage: ${lighting}
  m_ReflectionProbeUsage: ${lighting}
  m_RayTracingMode: 2
  m_RayTraceProcedural: 0
  m_RenderingLayerMask: 1
  m_RendererPriority: 0
  m_Materials:${formatList(materials.map(formatReference), '  ')}
  m_StaticBatchInfo:
    firstSubMesh: 0
    subMeshCount: 0
  m_StaticBatchRoot: {fileID: 0}
  m_ProbeAnchor: {fileID: 0}
  m_LightProbeVolumeOverride: {fileID: 0}
  m_ScaleInLightmap: 1
  m_ReceiveGI: 1
  m_PreserveUVs: 0
  m_IgnoreNormalsForChartDetection: 0
  m_ImportantGI: 0
  m_StitchLightmapSeams: 1
  m_SelectedEditorRenderState: 3
  m_MinimumChartSize: 4
  m_AutoUVMaxDistance: 0.5
  m_AutoUVMaxAngle: 89
  m_LightmapParameters: {fileID: 0}
  m_SortingLayerID: 0
  m_SortingLayer: 0
  m_SortingOrder: 0
  m_AdditionalVertexStreams: {fileID: 0}
`;
}

export function formatCollider(mesh: Reference, id: number): string {
  return `${opening('MeshCollider', id)}
  m_GameObject: ${link('GameObject', id)}
  m_Material: {fileID: 0}
  m_IncludeLayers:
    serializedVersion: 2
    m_Bits: 0
  m_ExcludeLayers:
    serializedVersion: 2
    m_Bits: 0
  m_LayerOverridePriority: 0
  m_IsTrigger: 0
  m_ProvidesContacts: 0
  m_Enabled: 1
  serializedVersion: 5
  m_Convex: 0
  m_CookingOptions: 30
  m_Mesh: ${formatReference(mesh)}
`;
}

function formatLevel({ height, ids }: LodGroup['levels'][number]): string {
  const renderers = ids.map((id) => `renderer: ${link('MeshRenderer', id)}`);
  return `screenRelativeHeight: ${formatFloat(height)}
    fadeTransitionWidth: 0
    renderers:${formatList(renderers, '    ')}`;
}

export function formatLodGroup({ center, size, levels }: LodGroup, id: number): string {
  return `${opening('LODGroup', id)}
  m_GameObject: ${link('GameObject', id)}
  serializedVersion: 2
  m_LocalReferencePoint: ${formatVector(center)}
  m_Size: ${formatFloat(size)}
  m_FadeMode: 0
  m_AnimateCrossFading: 0
  m_LastLODIsBillboard: 0
  m_LODs:${formatList(levels.map(formatLevel), '  ')}
  m_Enabled: 1
`;
}
