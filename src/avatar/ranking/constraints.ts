import { cached } from '../../core/cached.ts';
import type { PlacedComponent } from '../../unity/project/component.ts';
import type { Rig } from './rig.ts';

/** VRChat's constraints keep this many sources in fields of their own, and the rest in a list. */
const INLINE_SOURCES = 16;

function sourcePaths(constraint: PlacedComponent): string[] {
  if (constraint.type === 'unityConstraint') {
    return ['m_WorldUpObject', ...constraint.elements('m_Sources').map((path) => `${path}.sourceTransform`)];
  }
  const length = Math.min(constraint.number('Sources.totalLength', INLINE_SOURCES), INLINE_SOURCES);
  const inline = Array.from({ length }, (_, index) => `Sources.source${index}`);
  const sources = [...inline, ...constraint.elements('Sources.overflowList')];
  return ['WorldUpTransform', ...sources.map((path) => `${path}.SourceTransform`)];
}

/** The longest chain of constraints in which each has to wait for the one before: on a source, or on a parent. */
export function constraintDepth(rig: Rig): number {
  const sourcesOf = new Map<number, (number | undefined)[]>();
  for (const constraint of rig.all('constraint', 'unityConstraint')) {
    const sources = cached(sourcesOf, constraint.target('TargetTransform')?.object ?? constraint.owner, () => []);
    for (const path of sourcePaths(constraint)) sources.push(constraint.target(path)?.object);
  }
  // An object that is still being worked out has depth 0, which ends a cycle.
  const depths = new Map<number, number>();
  let deepest = 0;
  const pending = [...sourcesOf.keys()].map((object) => ({ object, isReady: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { object, isReady } = next;
    if (!isReady && depths.has(object)) continue;
    const awaited = [rig.objects[object].parent, ...(sourcesOf.get(object) ?? [])].filter((other) => rig.has(other));
    if (isReady) {
      const before = awaited.reduce((most, other) => Math.max(most, depths.get(other) ?? 0), 0);
      const depth = before + Number(sourcesOf.has(object));
      depths.set(object, depth);
      deepest = Math.max(deepest, depth);
    } else {
      depths.set(object, 0);
      pending.push({ object, isReady: true });
      for (const other of awaited) pending.push({ object: other, isReady: false });
    }
  }
  return deepest;
}
