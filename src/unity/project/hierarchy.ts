import type { Transform } from '../../data/model/model.ts';
import { mirrorTransform } from '../../formats/unity-mesh/mirror.ts';
import type { Component } from './component.ts';
import type { AssetLink } from './project.ts';

/**
 * A GameObject with what its components say about drawing, mirrored into a model's space. Other objects are
 * indices into the hierarchy, or -1. Its copies and its node share its arrays, so replace an array to change it.
 */
export interface GameObject extends Transform {
  name: string;
  parent: number;
  active: boolean;
  editorOnly: boolean;
  /** Removed from a prefab instance, with all below it. */
  removed: boolean;
  mesh: AssetLink | null;
  renderer: 'static' | 'skinned' | null;
  enabled: boolean;
  shadowsOnly: boolean;
  /** A LODGroup shows it only from afar. */
  lowerDetail: boolean;
  materials: (AssetLink | null)[];
  bones: number[];
  /** From 0 to 100. Null leaves the mesh's own. */
  shapeWeights: number[] | null;
  /** The bone that a skinned renderer's bounds follow, and what is saved of them, by property path. */
  rootBone: number;
  savedBounds: Record<string, number> | null;
  /** Read only for avatars. One that an instance removes leaves its slot empty. */
  components: (Component | null)[];
  /** Set on the object that holds VRChat's scene descriptor. */
  spawns: number[] | null;
}

export type Part = 'object' | 'transform' | 'filter' | 'renderer' | 'descriptor' | 'component';

/** What a fileID stands for: an object, or one of its components. */
export interface Target {
  object: number;
  part: Part;
  /** For a `component`, its place among the object's. */
  slot?: number;
}

/** A scene, prefab or model, with every prefab instance in it spelt out. */
export interface Hierarchy {
  objects: GameObject[];
  /** The top object of a prefab or model. */
  root: number;
  find(fileId: string): Target | undefined;
  /** Every fileID that `find` knows. */
  targets(): Map<string, Target>;
  /** Its fileIDs are not known, as for a missing prefab, so overrides are placed by their look. */
  opaque?: boolean;
}

export const UNMOVED = mirrorTransform({ translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] });
const NONE: never[] = [];

export function createObject(name: string): GameObject {
  return {
    name,
    parent: -1,
    translation: UNMOVED.translation,
    rotation: UNMOVED.rotation,
    scale: UNMOVED.scale,
    active: true,
    editorOnly: false,
    removed: false,
    mesh: null,
    renderer: null,
    enabled: true,
    shadowsOnly: false,
    lowerDetail: false,
    materials: NONE,
    bones: NONE,
    shapeWeights: null,
    rootBone: -1,
    savedBounds: null,
    components: NONE,
    spawns: null,
  };
}

/** A copy for a hierarchy in which the source's objects start at `offset`. */
export function copyObject(object: GameObject, offset: number): GameObject {
  const shift = (index: number): number => (index < 0 ? index : index + offset);
  // A spread would keep most fields outside the copy, at nearly twice the memory.
  const copy = Object.assign(createObject(object.name), object);
  copy.parent = shift(object.parent);
  copy.rootBone = shift(object.rootBone);
  if (object.bones.length > 0) copy.bones = object.bones.map(shift);
  copy.spawns &&= copy.spawns.map(shift);
  return copy;
}

export function hierarchyOf(objects: GameObject[], targets: Map<string, Target>): Hierarchy {
  return { objects, root: 0, find: (fileId) => targets.get(fileId), targets: () => targets };
}

/** Object indices with parents first. An object in a cycle of parents counts as being at the top. */
export function parentsFirst(objects: GameObject[]): { order: Int32Array; parents: Int32Array } {
  const parents = new Int32Array(objects.length).map((_, index) => objects[index].parent);
  const visitedFrom = new Int32Array(objects.length).fill(-1);
  const order = new Int32Array(objects.length);
  for (let start = 0, end = 0; start < objects.length; start++) {
    const first = end;
    let index = start;
    for (; index >= 0 && visitedFrom[index] < 0; index = parents[index]) {
      visitedFrom[index] = start;
      order[end++] = index;
    }
    if (index >= 0 && visitedFrom[index] === start) parents[order[end - 1]] = -1;
    if (end > first + 1) order.subarray(first, end).reverse();
  }
  return { order, parents };
}

/** `root` and what lies below it, or all objects for -1, parents first. Removed and editor-only ones are left out. */
export function membersOf(objects: GameObject[], root: number): number[] {
  const { order, parents } = parentsFirst(objects);
  const isMember = new Uint8Array(objects.length);
  return [...order].filter((index) => {
    const { removed, editorOnly } = objects[index];
    const isBelow = parents[index] < 0 ? root < 0 : isMember[parents[index]];
    isMember[index] = Number(index === root || (isBelow && !removed && !editorOnly));
    return isMember[index];
  });
}

/** The objects with VRChat's avatar descriptor that are not below another, active ones first. */
export function avatarRoots(objects: GameObject[]): number[] {
  const { order, parents } = parentsFirst(objects);
  const isSettled = new Uint8Array(objects.length);
  const roots = [...order].filter((index) => {
    const { removed, components } = objects[index];
    const isOpen = !removed && !isSettled[parents[index]];
    const isRoot = isOpen && components.some((component) => component?.type === 'descriptor');
    isSettled[index] = Number(!isOpen || isRoot);
    return isRoot;
  });
  return roots.sort((a, b) => Number(objects[b].active) - Number(objects[a].active) || a - b);
}
