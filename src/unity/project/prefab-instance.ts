import { parseDocument, type UnityDocument } from '../../formats/unity-yaml/documents.ts';
import { listOf, mapOf, referenceOf, textOf, type UnityMap } from '../../formats/unity-yaml/values.ts';
import { overrideField, removeComponent } from './component.ts';
import { createObject, type GameObject, type Hierarchy, hierarchyOf, type Target } from './hierarchy.ts';
import { applyOverride, type OverrideScope, removePart } from './overrides.ts';
import type { AssetLink } from './project.ts';

/** A PrefabInstance whose source's objects have been copied into a hierarchy, from `offset` on. */
export interface Instance {
  /** Parsed when it is applied, since all of a large scene's together would be most of its memory. */
  document: UnityDocument;
  source: Hierarchy;
  offset: number;
}

export const WORLD_PREFAB_GUID = '8894fa7e4588a5c4fab98453e558847d';
const WORLD_PREFAB_ROOT = '1094421957795580606';

const modificationOf = (document: UnityDocument): UnityMap => mapOf(parseDocument(document).m_Modification);
const changesOf = (modification: UnityMap): UnityMap[] => listOf(modification.m_Modifications).map(mapOf);
const targetIdOf = (change: UnityMap): string => textOf(mapOf(change.target).fileID);

/** The name that an instance was given, for messages. */
export function instanceName(document: UnityDocument): string {
  return textOf(changesOf(modificationOf(document)).find(({ propertyPath }) => propertyPath === 'm_Name')?.value);
}

/** Stands in for a prefab that is not there, so that what hangs below it keeps its place. */
export function missingPrefab(link: AssetLink | null): Hierarchy {
  const root = createObject('');
  const targets = new Map<string, Target>();
  if (link?.guid === WORLD_PREFAB_GUID) {
    root.spawns = [0];
    targets.set(WORLD_PREFAB_ROOT, { object: 0, part: 'transform' });
  }
  return { ...hierarchyOf([root], targets), opaque: true };
}

/** Where an object of the source lies in the containing hierarchy. */
export function targetIn({ source, offset }: Instance, sourceId: string): Target | undefined {
  const target = source.find(sourceId);
  return target && { ...target, object: target.object + offset };
}

/**
 * The fileIDs of the root, where the source does not know them. Unity always overrides the root's whole
 * position and rotation, its place among its siblings and its name, and seldom all that of another object.
 */
function guessRootIds({ source }: Instance, changes: UnityMap[]): Map<string, Target> {
  const guesses = new Map<string, Target>();
  const aimsAtRoot = (change: UnityMap): boolean => {
    const target = source.find(targetIdOf(change));
    return target?.object === source.root && target.part === 'transform';
  };
  const unknown = (property: string): UnityMap | undefined =>
    changes.find((change) => change.propertyPath === property && !source.find(targetIdOf(change)));
  if (!changes.some(aimsAtRoot)) {
    const scores = new Map<string, number>();
    for (const change of changes) {
      if (!/^m_(LocalPosition|LocalRotation|RootOrder|LocalEuler)/.test(textOf(change.propertyPath))) continue;
      if (!source.find(targetIdOf(change))) scores.set(targetIdOf(change), (scores.get(targetIdOf(change)) ?? 0) + 1);
    }
    const [best] = [...scores].sort((first, second) => second[1] - first[1]);
    if (best && (source.opaque || best[1] >= 7)) guesses.set(best[0], { object: source.root, part: 'transform' });
  }
  if (source.opaque) {
    const [named, spawning] = [unknown('m_Name'), unknown('spawns.Array.data[0]')];
    if (named) guesses.set(targetIdOf(named), { object: source.root, part: 'object' });
    if (spawning) guesses.set(targetIdOf(spawning), { object: source.root, part: 'descriptor' });
  }
  return guesses;
}

/** Overrides that match nothing are left over from an earlier version of the source, and Unity ignores them too. */
export function applyModification(instance: Instance, objects: GameObject[], scope: OverrideScope): void {
  const { source, offset } = instance;
  const modification = modificationOf(instance.document);
  const changes = changesOf(modification);
  let guesses: Map<string, Target> | undefined;
  for (const change of changes) {
    let target = source.find(targetIdOf(change));
    if (!target) {
      guesses ??= guessRootIds(instance, changes);
      target = guesses.get(targetIdOf(change));
    }
    if (!target) continue;
    const object = target.object + offset;
    if (target.part === 'component') overrideField(objects, { ...target, object }, change, scope);
    else applyOverride(objects[object], target.part, change, scope);
  }
  for (const removed of [...listOf(modification.m_RemovedComponents), ...listOf(modification.m_RemovedGameObjects)]) {
    const target = targetIn(instance, referenceOf(removed)?.fileId ?? '');
    if (target?.slot !== undefined) removeComponent(objects[target.object], target.slot, scope);
    else if (target) removePart(objects[target.object], target.part);
  }
  objects[source.root + offset].parent = scope.objectOf(modification.m_TransformParent);
}
