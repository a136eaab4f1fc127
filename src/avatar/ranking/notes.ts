import type { Diagnostic } from '../../core/errors.ts';
import { named } from './blockers.ts';
import type { Census } from './census.ts';

const TOOLS = [
  ['modularAvatar', 'Modular Avatar'],
  ['vrcFury', 'VRCFury'],
  ['avatarOptimizer', 'Avatar Optimizer'],
] as const;

/** Why VRChat's rank may differ from ours. */
export function notesOn(census: Census | undefined, unmeasured: string[]): Diagnostic[] {
  const notes: Diagnostic[] = [];
  if (!census) {
    const message =
      'It is a bare model, so its rank counts no components: no PhysBones, contacts, particles or others.';
    notes.push({ code: 'no-components', message });
  }
  const tools = TOOLS.filter(([type]) => census?.owners(type).length).map(([, name]) => name);
  if (tools.length > 0) {
    const message = `${tools.join(' and ')} will change it at upload. These figures are from before that.`;
    notes.push({ code: 'changed-at-upload', message });
  }
  if (census?.unresolved) {
    const message = `What is missing is not counted (${census.unresolved} of its files), so its rank may be worse.`;
    notes.push({ code: 'incomplete', message });
  }
  if (unmeasured.length > 0) {
    notes.push({
      code: 'incomplete',
      message: `Texture memory leaves out what could not be measured: ${named(unmeasured)}.`,
    });
  }
  return notes;
}
