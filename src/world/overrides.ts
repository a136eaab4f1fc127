import { flagOf, numberOf, textOf, type UnityMap } from '../formats/unity-read/values.ts';
import type { GameObject, Part } from './hierarchy.ts';
import { type AssetLink, linkOf } from './project.ts';

/** The file that holds an override, for the references in it. */
export interface OverrideScope {
  path: string;
  /** The index of the object that a reference within the file names, or -1. */
  objectOf(field: UnityMap[string]): number;
}

export const SHADOWS_ONLY = 3;
const MOST_ELEMENTS = 65_536;
const ELEMENT = /^(\w+)\.Array\.(?:size|data\[(\d+)\])$/;

const AXES: Record<string, ['translation' | 'rotation' | 'scale', number] | undefined> = {
  'm_LocalPosition.x': ['translation', 0],
  'm_LocalPosition.y': ['translation', 1],
  'm_LocalPosition.z': ['translation', 2],
  'm_AnchoredPosition.x': ['translation', 0],
  'm_AnchoredPosition.y': ['translation', 1],
  'm_LocalRotation.x': ['rotation', 0],
  'm_LocalRotation.y': ['rotation', 1],
  'm_LocalRotation.z': ['rotation', 2],
  'm_LocalRotation.w': ['rotation', 3],
  'm_LocalScale.x': ['scale', 0],
  'm_LocalScale.y': ['scale', 1],
  'm_LocalScale.z': ['scale', 2],
};

/** `list` resized to `size` or, given an index, with that element replaced. */
function changed<Element>(
  list: Element[],
  index: number | null,
  size: number,
  value: Element,
  blank: Element,
): Element[] {
  const length = Math.min(index === null ? size : Math.max(list.length, index + 1), MOST_ELEMENTS);
  return Array.from({ length }, (_, at) => (at === index ? value : (list[at] ?? blank)));
}

function overrideElement(object: GameObject, match: RegExpExecArray, change: UnityMap, scope: OverrideScope): void {
  const index = match[2] === undefined ? null : Number(match[2]);
  const number = numberOf(change.value);
  if (match[1] === 'm_Materials') {
    const link: AssetLink | null = linkOf(change.objectReference, scope.path);
    object.materials = changed(object.materials, index, number, link, null);
  } else if (match[1] === 'm_BlendShapeWeights') {
    object.shapeWeights = changed(object.shapeWeights ?? [], index, number, number, 0);
  } else if (match[1] === 'm_Bones') {
    object.bones = changed(object.bones, index, number, scope.objectOf(change.objectReference), -1);
  } else if (match[1] === 'spawns') {
    object.spawns = changed(object.spawns ?? [], index, number, scope.objectOf(change.objectReference), -1);
  }
}

/** Applies one entry of a prefab instance's `m_Modifications`. */
export function applyOverride(object: GameObject, part: Part, change: UnityMap, scope: OverrideScope): void {
  const property = textOf(change.propertyPath);
  const axis = AXES[property];
  if (axis) {
    const [field, index] = axis;
    const values = [...object[field]];
    values[index] = numberOf(change.value, values[index]);
    (object[field] as number[]) = values;
  } else if (property === 'm_Name' && part === 'object') object.name = textOf(change.value);
  else if (property === 'm_IsActive') object.active = flagOf(change.value, true);
  else if (property === 'm_TagString') object.editorOnly = change.value === 'EditorOnly';
  else if (property === 'm_Enabled' && part === 'renderer') object.enabled = flagOf(change.value, true);
  else if (property === 'm_CastShadows') object.shadowsOnly = numberOf(change.value) === SHADOWS_ONLY;
  else if (property === 'm_Mesh') object.mesh = linkOf(change.objectReference, scope.path);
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
