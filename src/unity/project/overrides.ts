import { mirrorTransform } from '../../formats/unity-mesh/mirror.ts';
import { flagOf, numberOf, textOf, type UnityMap } from '../../formats/unity-yaml/values.ts';
import type { GameObject, Part, Target } from './hierarchy.ts';
import { linkOf } from './project.ts';

/** The file that holds an override, for the references in it. */
export interface OverrideScope {
  path: string;
  /** The index of the object that a reference within the file names, or -1. */
  objectOf(field: UnityMap[string]): number;
  targetOf(field: UnityMap[string]): Target | undefined;
  /** The components and lists of them that this file has copied from its prefabs, and so may change. */
  owned: WeakSet<object>;
  /** Hears how much longer a list has become, since one short override can add thousands of elements. */
  countElements(count: number): void;
}

export const SHADOWS_ONLY = 3;
export const BOUNDS_FIELDS = ['m_Center', 'm_Extent'].flatMap((vector) =>
  [...'xyz'].map((axis) => `m_AABB.${vector}.${axis}`),
);
/** More bones or blend shapes than any renderer has. */
const MOST_ELEMENTS = 8192;
const ELEMENT = /^(\w+)\.Array\.(?:size|data\[(\d+)\])$/;

type Axis = [field: 'translation' | 'rotation' | 'scale', index: number];

const SIGNS = mirrorTransform({ translation: [1, 1, 1], rotation: [1, 1, 1, 1], scale: [1, 1, 1] });

const axesOf = (property: string, field: Axis[0], names: string): [string, Axis][] =>
  [...names].map((name, index) => [`${property}.${name}`, [field, index]]);

const AXES = new Map([
  ...axesOf('m_LocalPosition', 'translation', 'xyz'),
  ...axesOf('m_AnchoredPosition', 'translation', 'xy'),
  ...axesOf('m_LocalRotation', 'rotation', 'xyzw'),
  ...axesOf('m_LocalScale', 'scale', 'xyz'),
]);

/** `list` resized to `size` or, given an index, with that element replaced. */
function changed<Element>(
  list: Element[],
  index: number | null,
  size: number,
  value: Element,
  blank: Element,
): Element[] {
  const length = Math.max(
    0,
    Math.min(index === null ? Math.floor(size) : Math.max(list.length, index + 1), MOST_ELEMENTS),
  );
  const result = list.slice(0, length);
  while (result.length < length) result.push(blank);
  if (index !== null && index < length) result[index] = value;
  return result;
}

const elementsIn = ({ materials, shapeWeights, bones, spawns }: GameObject): number =>
  materials.length + (shapeWeights?.length ?? 0) + bones.length + (spawns?.length ?? 0);

function overrideElement(object: GameObject, match: RegExpExecArray, change: UnityMap, scope: OverrideScope): void {
  const index = match[2] === undefined ? null : Number(match[2]);
  const number = numberOf(change.value);
  const before = elementsIn(object);
  if (match[1] === 'm_Materials') {
    const link = linkOf(change.objectReference, scope.path);
    object.materials = changed(object.materials, index, number, link, null);
  } else if (match[1] === 'm_BlendShapeWeights') {
    object.shapeWeights = changed(object.shapeWeights ?? [], index, number, number, 0);
  } else if (match[1] === 'm_Bones') {
    object.bones = changed(object.bones, index, number, scope.objectOf(change.objectReference), -1);
  } else if (match[1] === 'spawns') {
    object.spawns = changed(object.spawns ?? [], index, number, scope.objectOf(change.objectReference), -1);
  }
  scope.countElements(elementsIn(object) - before);
}

/** Applies one entry of a prefab instance's `m_Modifications`. */
export function applyOverride(object: GameObject, part: Part, change: UnityMap, scope: OverrideScope): void {
  const property = textOf(change.propertyPath);
  const axis = AXES.get(property);
  if (axis) {
    const [field, index] = axis;
    const values = object[field].slice();
    const sign = SIGNS[field][index];
    values[index] = numberOf(change.value, values[index] * sign) * sign;
    (object[field] as number[]) = values;
  } else if (property === 'm_Name' && part === 'object') object.name = textOf(change.value);
  else if (property === 'm_IsActive') object.active = flagOf(change.value, true);
  else if (property === 'm_TagString') object.editorOnly = change.value === 'EditorOnly';
  else if (property === 'm_Enabled' && part === 'renderer') object.enabled = flagOf(change.value, true);
  else if (property === 'm_CastShadows') object.shadowsOnly = numberOf(change.value) === SHADOWS_ONLY;
  else if (property === 'm_Mesh') object.mesh = linkOf(change.objectReference, scope.path);
  else if (property === 'm_RootBone') object.rootBone = scope.objectOf(change.objectReference);
  else if (BOUNDS_FIELDS.includes(property))
    object.savedBounds = { ...object.savedBounds, [property]: numberOf(change.value) };
  else {
    const element = ELEMENT.exec(property);
    if (element) overrideElement(object, element, change, scope);
  }
}

export function removePart(object: GameObject, part: Part): void {
  if (part === 'object') object.removed = true;
  else if (part === 'filter') object.mesh = null;
  else if (part === 'renderer') object.renderer = null;
  else if (part === 'descriptor') object.spawns = null;
}
