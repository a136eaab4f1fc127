import { mirrorTransform } from '../../formats/unity-mesh/mirror.ts';
import type { UnityDocument } from '../../formats/unity-yaml/documents.ts';
import { flagOf, listOf, mapOf, numberOf, type UnityMap, vectorOf } from '../../formats/unity-yaml/values.ts';
import type { GameObject, Part } from './hierarchy.ts';
import { BOUNDS_FIELDS, type OverrideScope, SHADOWS_ONLY } from './overrides.ts';
import { linkOf } from './project.ts';

export const CLASS = {
  gameObject: 1,
  transform: 4,
  material: 21,
  meshRenderer: 23,
  meshFilter: 33,
  mesh: 43,
  script: 114,
  skinnedRenderer: 137,
  lodGroup: 205,
  terrain: 218,
  rectTransform: 224,
  prefabInstance: 1001,
};

const PARTS = new Map<number, Part>([
  [CLASS.transform, 'transform'],
  [CLASS.rectTransform, 'transform'],
  [CLASS.meshFilter, 'filter'],
  [CLASS.meshRenderer, 'renderer'],
  [CLASS.skinnedRenderer, 'renderer'],
]);

/** By its fields, since each of VRChat's SDKs has another script for it. */
export const holdsSceneDescriptor = (bytes: Buffer): boolean =>
  bytes.includes('\n  spawnOrder:') && bytes.includes('\n  spawns:');

/** Undefined for a component that has no bearing on the picture. */
export function partOf({ classId, body }: UnityDocument): Part | undefined {
  return classId === CLASS.script && holdsSceneDescriptor(body) ? 'descriptor' : PARTS.get(classId);
}

function readTransform(object: GameObject, fields: UnityMap, scope: OverrideScope): void {
  const [x, y, z] = vectorOf(fields.m_LocalPosition);
  // A RectTransform's stored position may be stale. Anchors other than the centre are not followed.
  const [anchoredX, anchoredY] = fields.m_AnchoredPosition ? vectorOf(fields.m_AnchoredPosition) : [x, y];
  const local = mirrorTransform({
    translation: [anchoredX, anchoredY, z],
    rotation: [...vectorOf(fields.m_LocalRotation), numberOf(mapOf(fields.m_LocalRotation).w, 1)],
    scale: vectorOf(fields.m_LocalScale, 1),
  });
  Object.assign(object, local);
  object.parent = scope.objectOf(fields.m_Father);
}

function readRenderer(object: GameObject, classId: number, fields: UnityMap, scope: OverrideScope): void {
  object.renderer = classId === CLASS.skinnedRenderer ? 'skinned' : 'static';
  object.enabled = flagOf(fields.m_Enabled, true);
  object.shadowsOnly = numberOf(fields.m_CastShadows) === SHADOWS_ONLY;
  object.materials = listOf(fields.m_Materials).map((field) => linkOf(field, scope.path));
  if (object.renderer === 'static') return;
  object.mesh = linkOf(fields.m_Mesh, scope.path);
  object.bones = listOf(fields.m_Bones).map(scope.objectOf);
  object.shapeWeights = listOf(fields.m_BlendShapeWeights).map((weight) => numberOf(weight));
  object.rootBone = scope.objectOf(fields.m_RootBone);
  const { m_Center, m_Extent } = mapOf(fields.m_AABB);
  const box = [...vectorOf(m_Center), ...vectorOf(m_Extent)];
  if (m_Extent) object.savedBounds = Object.fromEntries(BOUNDS_FIELDS.map((field, at) => [field, box[at]]));
}

export function readComponent(object: GameObject, classId: number, fields: UnityMap, scope: OverrideScope): void {
  const part = PARTS.get(classId);
  if (part === 'transform') readTransform(object, fields, scope);
  else if (part === 'renderer') readRenderer(object, classId, fields, scope);
  else if (part !== 'filter') object.spawns = listOf(fields.spawns).map(scope.objectOf);
  else if (object.renderer !== 'skinned') object.mesh = linkOf(fields.m_Mesh, scope.path);
}

/** Leaves the finest level that has anything in it. */
export function readLodGroup(objects: GameObject[], fields: UnityMap, scope: OverrideScope): void {
  if (!flagOf(fields.m_Enabled, true)) return;
  const levels = listOf(fields.m_LODs)
    .map((level) => listOf(mapOf(level).renderers).map((entry) => scope.objectOf(mapOf(entry).renderer)))
    .map((level) => level.filter((object) => object >= 0))
    .filter((level) => level.length > 0);
  for (const object of levels.flat()) objects[object].lowerDetail = true;
  for (const object of levels[0] ?? []) objects[object].lowerDetail = false;
}
