import type { Vec3 } from '../../core/geometry.ts';
import type { UnityAsset } from './asset.ts';
import {
  FILE_HEADER,
  formatList,
  formatName,
  formatReference,
  formatVector,
  OBJECT_PREFIX,
  type Reference,
} from './syntax.ts';

export interface PrefabRenderer {
  mesh: Reference;
  /** One for each submesh. */
  materials: Reference[];
  /** Whether it casts and receives shadows and uses light and reflection probes. */
  lit: boolean;
}

export interface PrefabObject {
  name: string;
  position?: Vec3;
  scale?: Vec3;
  renderer?: PrefabRenderer;
}

const CLASS_IDS = { GameObject: 1, Transform: 4, MeshRenderer: 23, MeshFilter: 33 } as const;
type ClassName = keyof typeof CLASS_IDS;

/**
 * Scenes refer to these, so they depend only on an object's place: 0 for the root, then its children in order.
 * They are clear of 100100000, which stands for the prefab itself.
 */
const fileId = (className: ClassName, place: number): number => CLASS_IDS[className] * 1e9 + place;

const link = (className: ClassName, place: number): string => `{fileID: ${fileId(className, place)}}`;

const opening = (className: ClassName, place: number): string =>
  `--- !u!${CLASS_IDS[className]} &${fileId(className, place)}\n${className}:\n${OBJECT_PREFIX}`;

function formatRenderer({ mesh, materials, lit }: PrefabRenderer, place: number): string {
  const lighting = Number(lit);
  return `${opening('MeshFilter', place)}
  m_GameObject: ${link('GameObject', place)}
  m_Mesh: ${formatReference(mesh)}
${opening('MeshRenderer', place)}
  m_GameObject: ${link('GameObject', place)}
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

function formatObject(object: PrefabObject, place: number, childCount: number): string {
  const { name, position = [0, 0, 0], scale = [1, 1, 1], renderer } = object;
  const classNames: ClassName[] = renderer ? ['Transform', 'MeshFilter', 'MeshRenderer'] : ['Transform'];
  const components = classNames.map((className) => `component: ${link(className, place)}`);
  const children = Array.from({ length: childCount }, (_, child) => link('Transform', child + 1));
  return `${opening('GameObject', place)}
  serializedVersion: 6
  m_Component:${formatList(components, '  ')}
  m_Layer: 0
  m_Name: ${formatName(name)}
  m_TagString: Untagged
  m_Icon: {fileID: 0}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: 1
${opening('Transform', place)}
  m_GameObject: ${link('GameObject', place)}
  serializedVersion: 2
  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}
  m_LocalPosition: ${formatVector(position)}
  m_LocalScale: ${formatVector(scale)}
  m_ConstrainProportionsScale: 0
  m_Children:${formatList(children, '  ')}
  m_Father: ${place === 0 ? formatReference(null) : link('Transform', 0)}
  m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}
${renderer ? formatRenderer(renderer, place) : ''}`;
}

export function prefabAsset(root: PrefabObject, children: PrefabObject[] = []): UnityAsset {
  const objects = [
    formatObject(root, 0, children.length),
    ...children.map((child, at) => formatObject(child, at + 1, 0)),
  ];
  return { type: 'prefab', parts: [FILE_HEADER + objects.join('')] };
}
