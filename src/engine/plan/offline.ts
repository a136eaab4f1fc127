import { dirname, resolve } from 'node:path';
import { cached } from '../../core/cached.ts';
import { isWithin, portablePath } from '../../core/paths.ts';
import type { Held } from '../store/holdings.ts';
import { isOfWholeJob, originsOf } from '../store/ownership.ts';
import { statOf } from '../store/stamps.ts';
import type { Plan } from './plan.ts';

/** The manifest's records that no planned asset has, by why. */
export interface Absences {
  /** By the folder that is taken for offline. */
  offline: Map<string, Held[]>;
  /** Their inputs were deleted, or the manifest no longer asks for them. */
  gone: Held[];
}

function foldersWithInputs({ assets, index }: Plan): Set<string> {
  const folders = new Set<string>();
  for (const { input } of assets) {
    for (let folder = dirname(resolve(index.folders.base, input)); !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder);
    }
  }
  return folders;
}

/**
 * A disk that is not mounted leaves an empty folder, a link to nowhere or nothing at all, and no look at the disk
 * tells that from a folder that was cleared. So a folder that has lost all its inputs is offline, unless it is
 * within one of `forget`.
 */
export function findAbsences(plan: Plan, others: Held[], forget: string[] = []): Absences {
  const { index, origin, wants } = plan;
  const absences: Absences = { offline: new Map(), gone: [] };
  const own = origin === null ? [] : others.filter(({ record }) => originsOf(record).includes(origin));
  const online = own.length > 0 ? foldersWithInputs(plan) : new Set<string>();
  const isOnline = (folder: string): boolean => online.has(folder) && !index.unreadable.has(folder);
  for (const held of own) {
    const path = resolve(index.folders.base, held.record.input);
    let folder = dirname(path);
    const isMissing = !isOfWholeJob(held.record) && wants(path) && (!statOf(path) || index.unreadable.has(folder));
    if (!isMissing || isOnline(folder) || forget.some((forgotten) => isWithin(resolve(forgotten), path))) {
      absences.gone.push(held);
      continue;
    }
    // The folder that is named is the highest that has no inputs, short of those that hold the manifest.
    const isLost = (above: string): boolean => !online.has(above) && !isWithin(above, index.folders.base);
    while (dirname(folder) !== folder && isLost(dirname(folder))) folder = dirname(folder);
    cached(absences.offline, folder, () => []).push(held);
  }
  return absences;
}

export function offlineNotices({ offline }: Absences, base: string): string[] {
  return [...offline].map(([folder, { length }]) => {
    const name = portablePath(base, folder) || '.';
    const kept = `The outputs of its ${length === 1 ? 'one asset' : `${length} assets`} are kept`;
    return `${name} has lost all its inputs, so it is taken for offline. ${kept}. If it is gone for good, run with --prune --forget and its path.`;
  });
}
