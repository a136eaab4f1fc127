import { mapOf, numberOf, textOf, type UnityMap, type UnityValue } from '../../formats/unity-yaml/values.ts';
import { type ComponentType, KEPT_FIELDS } from './avatar-components.ts';
import type { GameObject, Target } from './hierarchy.ts';
import type { OverrideScope } from './overrides.ts';
import { type AssetLink, linkOf } from './project.ts';

/** An object or component of the same hierarchy, counted from the owner, so that copies of a prefab can share it. */
interface Relative {
  distance: number;
  slot?: number;
}

type Value = string | Relative | AssetLink | null;

export interface Component {
  type: ComponentType;
  /** By property path, as an override names it: `colliders.Array.data[0]`. */
  values: Map<string, Value>;
}

const isWithin = (outer: string, path: string): boolean => path === outer || path.startsWith(`${outer}.`);

function referenceIn(field: UnityValue | undefined, owner: number, scope: OverrideScope): Value {
  const target = scope.targetOf(field);
  return target ? { distance: target.object - owner, slot: target.slot } : linkOf(field, scope.path);
}

/** The object's list of components, which this file may change without touching the prefab that it came from. */
function ownList(object: GameObject, { owned }: OverrideScope): GameObject['components'] {
  if (!owned.has(object.components)) object.components = [...object.components];
  owned.add(object.components);
  return object.components;
}

/** Returns its slot. Its fields are read later, once all that they may refer to is known. */
export function addComponent(object: GameObject, type: ComponentType, scope: OverrideScope): number {
  return ownList(object, scope).push({ type, values: new Map() }) - 1;
}

export function readFields({ type, values }: Component, fields: UnityMap, owner: number, scope: OverrideScope): void {
  const kept: string[] = KEPT_FIELDS[type];
  function visit(path: string, field: UnityValue | undefined): void {
    if (!kept.some((wanted) => isWithin(wanted, path) || isWithin(path, wanted))) return;
    if (Array.isArray(field)) {
      visit(`${path}.Array.size`, String(field.length));
      for (const [index, element] of field.entries()) visit(`${path}.Array.data[${index}]`, element);
    } else if (typeof field === 'string') values.set(path, field);
    else if ('fileID' in mapOf(field)) values.set(path, referenceIn(field, owner, scope));
    else for (const [key, inner] of Object.entries(mapOf(field))) visit(`${path}.${key}`, inner);
  }
  for (const [key, field] of Object.entries(fields)) visit(key, field);
}

export function overrideField(objects: GameObject[], target: Target, change: UnityMap, scope: OverrideScope): void {
  const { object: owner, slot = -1 } = target;
  const path = textOf(change.propertyPath);
  let component = objects[owner].components[slot];
  if (!component || !KEPT_FIELDS[component.type].some((wanted) => isWithin(wanted, path))) return;
  if (!scope.owned.has(component)) {
    scope.countElements(component.values.size + objects[owner].components.length);
    component = { ...component, values: new Map(component.values) };
    scope.owned.add(component);
    ownList(objects[owner], scope)[slot] = component;
  }
  component.values.set(path, textOf(change.value) || referenceIn(change.objectReference, owner, scope));
}

export function removeComponent(object: GameObject, slot: number, scope: OverrideScope): void {
  ownList(object, scope)[slot] = null;
}

/** A component where it stands in a hierarchy. */
export class PlacedComponent {
  constructor(
    private readonly component: Component,
    readonly owner: number,
    readonly slot: number,
  ) {}

  get type(): ComponentType {
    return this.component.type;
  }

  number(path: string, fallback = 0): number {
    const value = this.component.values.get(path);
    return typeof value === 'string' ? numberOf(value, fallback) : fallback;
  }

  /** The object that a field refers to, or whose component it does. */
  target(path: string): Omit<Target, 'part'> | undefined {
    const value = this.component.values.get(path);
    if (!value || typeof value === 'string' || !('distance' in value)) return undefined;
    return { object: this.owner + value.distance, slot: value.slot };
  }

  link(path: string): AssetLink | undefined {
    const value = this.component.values.get(path);
    return value && typeof value !== 'string' && 'guid' in value ? value : undefined;
  }

  /** The paths of a list's elements. Those that lie beyond an overridden size are gone. */
  elements(path: string): string[] {
    const length = Math.min(this.number(`${path}.Array.size`), this.component.values.size);
    return Array.from({ length }, (_, index) => `${path}.Array.data[${index}]`);
  }
}
