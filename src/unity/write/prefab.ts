import type { Vec3 } from '../../core/geometry.ts';
import type { UnityAsset } from './asset.ts';
import {
  type ClassName,
  formatCollider,
  formatLodGroup,
  formatRenderer,
  type LodGroup,
  link,
  opening,
  type PrefabRenderer,
} from './components.ts';
import {
  FILE_HEADER,
  formatFloat,
  formatList,
  formatName,
  formatReference,
  formatVector,
  type Reference,
} from './syntax.ts';

export type { PrefabRenderer };

export interface PrefabObject {
  name: string;
  /** What scenes and edits know a child by, from 1 to 999,999. By default its position among the children. */
  id?: number;
  tag?: string;
  position?: Vec3;
  rotation?: [x: number, y: number, z: number, w: number];
  scale?: Vec3;
  renderer?: PrefabRenderer;
  /** The mesh of a MeshCollider. */
  collider?: Reference;
  lodGroup?: LodGroup;
}

/** Plain JSON, so that it can be remembered as the base of the next merge. */
export interface Prefab {
  root: PrefabObject;
  children: PrefabObject[];
}

const ROOT = 0;

function formatObject(object: PrefabObject, id: number, childIds: number[]): string {
  const { name, tag = 'Untagged', position = [0, 0, 0], scale = [1, 1, 1], renderer, collider, lodGroup } = object;
  const [x, y, z, w] = (object.rotation ?? [0, 0, 0, 1]).map(formatFloat);
  const parts: [ClassName[], string][] = [];
  if (renderer) parts.push([['MeshFilter', 'MeshRenderer'], formatRenderer(renderer, id)]);
  if (collider) parts.push([['MeshCollider'], formatCollider(collider, id)]);
  if (lodGroup) parts.push([['LODGroup'], formatLodGroup(lodGroup, id)]);
  const classNames: ClassName[] = ['Transform', ...parts.flatMap(([names]) => names)];
  const components = classNames.map((className) => `component: ${link(className, id)}`);
  const children = childIds.map((child) => link('Transform', child));
  return `${opening('GameObject', id)}
  serializedVersion: 6
  m_Component:${formatList(components, '  ')}
  m_Layer: 0
  m_Name: ${formatName(name)}
  m_TagString: ${formatName(tag)}
  m_Icon: {fileID: 0}
  m_NavMeshLayer: 0
  m_StaticEditorFlags: 0
  m_IsActive: 1
${opening('Transform', id)}
  m_GameObject: ${link('GameObject', id)}
  serializedVersion: 2
  m_LocalRotation: {x: ${x}, y: ${y}, z: ${z}, w: ${w}}
  m_LocalPosition: ${formatVector(position)}
  m_LocalScale: ${formatVector(scale)}
  m_ConstrainProportionsScale: 0
  m_Children:${formatList(children, '  ')}
  m_Father: ${id === ROOT ? formatReference(null) : link('Transform', ROOT)}
  m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}
${parts.map(([, text]) => text).join('')}`;
}

export function encodePrefab({ root, children }: Prefab): string {
  const ids = children.map(({ id }, at) => id ?? at + 1);
  const objects = [formatObject(root, ROOT, ids), ...children.map((child, at) => formatObject(child, ids[at], []))];
  return FILE_HEADER + objects.join('');
}

export function prefabAsset(root: PrefabObject, children: PrefabObject[] = []): UnityAsset {
  const prefab = { root, children };
  return { type: 'prefab', parts: [encodePrefab(prefab)], prefab };
}
