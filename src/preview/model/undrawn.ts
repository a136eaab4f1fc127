import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import type { Material } from '../../data/model/model.ts';
import { surfaceOf } from './surface.ts';

const MOST_NAMED = 3;

/** One warning that names each feature which pictures leave out, and the materials that use it. */
export function warnOfUndrawn(materials: Material[], context: ReadContext): void {
  const users = new Map<string, Set<string>>();
  for (const material of materials) {
    for (const feature of surfaceOf(material).undrawn)
      cached(users, feature, () => new Set()).add(`"${material.name}"`);
  }
  if (users.size === 0) return;
  const listed = [...users].map(([feature, names]) => {
    const more = names.size > MOST_NAMED ? ` and ${names.size - MOST_NAMED} more` : '';
    return `${feature} (${[...names].slice(0, MOST_NAMED).join(', ')}${more})`;
  });
  context.warn(
    'undrawn-feature',
    `Some materials look different in Unity or VRChat, since pictures leave out ${listed.join('; ')}.`,
  );
}
