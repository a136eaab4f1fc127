import type { Quaternion, Transform } from '../../data/model/model.ts';
import type { Component } from './component.ts';
import type { AssetLink } from './project.ts';

/**
 * A GameObject with what its components say about drawing, in Unity's left-handed space. Other objects are
 * indices into the hierarchy, or -1. Copies share their arrays, so replace an array to change it.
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

const ORIGIN: GameObject['translation'] = [0, 0, 0];
const UNTURNED: Quaternion = [0, 0, 0, 1];
const UNSCALED: GameObject['scale'] = [1, 1, 1];
const NO_COMPONENTS: GameObject['components'] = [];

export function createObject(name: string): GameObject {
  return {
    name,
    parent: -1,
    translation: ORIGIN,
    rotation: UNTURNED,
    scale: UNSCALED,
    active: true,
    editorOnly: false,
    removed: false,
    mesh: null,
    renderer: null,
    enabled: true,
    shadowsOnly: false,
    lowerDetail: false,
    materials: [],
    bones: [],
    shapeWeights: null,
    rootBone: -1,
    savedBounds: null,
    components: NO_COMPONENTS,
    spawns: null,
  };
}

/** A copy for a hierarchy in which the source's objects start at `offset`. */
export function copyObject(object: GameObject, offset: number): GameObject {
  const shift = (index: number): number => (index < 0 ? index : index + offset);
  return {
    ...object,
    parent: shift(object.parent),
    rootBone: shift(object.rootBone),
    bones: object.bones.length > 0 ? object.bones.map(shift) : object.bones,
    spawns: object.spawns?.map(shift) ?? null,
  };
}

export function hierarchyOf(objects: GameObject[], targets: Map<string, Target>): Hierarchy {
  return { objects, root: 0, find: (fileId) => targets.get(fileId), targets: () => targets };
}

/** Object indices with parents first. An object in a cycle of parents counts as being at the top. */
export function parentsFirst(objects: GameObject[]): { order: number[]; parents: Int32Array } {
  const parents = Int32Array.from(objects, ({ parent }) => parent);
  const visitedFrom = new Int32Array(objects.length).fill(-1);
  const order: number[] = [];
  for (let start = 0; start < objects.length; start++) {
    const chain: number[] = [];
    let index = start;
    for (; index >= 0 && visitedFrom[index] < 0; index = parents[index]) {
      visitedFrom[index] = start;
      chain.push(index);
    }
    if (index >= 0 && visitedFrom[index] === start) parents[chain[chain.length - 1]] = -1;
    for (const link of chain.reverse()) order.push(link);
  }
  return { order, parents };
}

/** `root` and what lies below it, or all objects for -1, parents first. Removed and editor-only ones are left out. */
export function membersOf(objects: GameObject[], root: number): number[] {
  const { order, parents } = parentsFirst(objects);
  const isMember = new Uint8Array(objects.length);
  return order.filter((index) => {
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
  const roots = order.filter((index) => {
    const { removed, components } = objects[index];
    const isOpen = !removed && !isSettled[parents[index]];
    const isRoot = isOpen && components.some((component) => component?.type === 'descriptor');
    isSettled[index] = Number(!isOpen || isRoot);
    return isRoot;
  });
  return roots.sort((a, b) => Number(objects[b].active) - Number(objects[a].active) || a - b);
}
