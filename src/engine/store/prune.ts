import { lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Diagnostic } from '../../core/errors.ts';
import { fold, portablePath } from '../../core/paths.ts';
import { allJobAssets } from '../job/job-assets.ts';
import { withKnownSiblings } from '../plan/members.ts';
import type { Plan } from '../plan/plan.ts';
import type { Asset, AssetRecord } from '../task/task.ts';
import type { DiskIndex } from './disk-index.ts';
import { recordPath, recordsFolder } from './layout.ts';
import { sortLeftovers } from './leftovers.ts';
import { readRecord, writeRecord } from './records.ts';
import { isSameFile, statOf } from './stamps.ts';

/** What one asset no longer needs. */
export interface Pruning {
  assetPath: string;
  removals: string[];
  warnings: Diagnostic[];
  /** What is left of its record; nothing if all of it is gone. */
  rest: AssetRecord | undefined;
}

function recordedAssetPaths(out: string): string[] {
  const folder = recordsFolder(out);
  const names = statOf(folder)?.isDirectory() ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.filter((name) => name.endsWith('.json')).map((name) => portablePath('', name).slice(0, -'.json'.length));
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** An input behind an unreadable folder, or a link to a disk that is not mounted, is not known to be gone. */
function isOutOfReach(index: DiskIndex, input: string): boolean {
  for (let path = input; dirname(path) !== path; path = dirname(path)) {
    if (index.unreadable.has(path) || (!statOf(path) && isLink(path))) return true;
  }
  return false;
}

/** Finds the files that this manifest wrote for inputs, or outputs, that it no longer has. */
export async function findPrunings(plan: Plan, origin: string, newSiblings: Asset[] = []): Promise<Pruning[]> {
  const { index } = plan;
  const { base, out } = index.folders;
  const assets = [...withKnownSiblings(plan.assets, out), ...newSiblings, ...allJobAssets(plan)];
  const planned = new Map(assets.map((asset) => [asset.assetPath, asset]));
  const inputs = new Set(assets.map(({ input }) => resolve(base, input)));
  const candidates = [];
  // Where the disk ignores letter case, a renamed input's old record and files are its new ones.
  const spellings = new Map(assets.map(({ assetPath }) => [fold(assetPath), assetPath]));
  const wanted = new Map<string, string>();
  for (const assetPath of new Set([...recordedAssetPaths(out), ...planned.keys()])) {
    const spelling = spellings.get(fold(assetPath)) ?? assetPath;
    if (spelling !== assetPath && isSameFile(recordPath(out, spelling), recordPath(out, assetPath))) continue;
    const record = readRecord(out, assetPath);
    if (!record) continue;
    const asset = planned.get(assetPath);
    const mayComeBack = !asset && isOutOfReach(index, resolve(base, record.input));
    const isWanted = (output: string): boolean =>
      mayComeBack ||
      record.steps[output].origin !== origin ||
      Boolean(asset?.steps.some((step) => step.output === output));
    const steps = Object.entries(record.steps);
    const kept = steps.filter(([output]) => isWanted(output));
    for (const { path } of kept.flatMap(([, step]) => step.outputs)) wanted.set(fold(path), path);
    if (kept.length === steps.length) continue;
    const outputs = steps.filter(([output]) => !isWanted(output)).flatMap(([, step]) => step.outputs);
    candidates.push({
      assetPath,
      outputs,
      rest: kept.length > 0 ? { ...record, steps: Object.fromEntries(kept) } : undefined,
    });
  }

  const isInUse = (path: string): boolean => {
    const twin = wanted.get(fold(path));
    return inputs.has(join(out, path)) || (twin !== undefined && isSameFile(join(out, twin), join(out, path)));
  };
  const prunings: Pruning[] = [];
  for (const { assetPath, outputs, rest } of candidates) {
    const unused = outputs.filter(({ path }) => !isInUse(path));
    prunings.push({ assetPath, rest, ...(await sortLeftovers(out, unused)) });
  }
  return prunings;
}

function removeWithEmptyFolders(path: string, top: string): void {
  rmSync(path, { force: true });
  // Windows would remove a link to a folder, however full.
  for (let folder = dirname(path); folder.length > top.length && !isLink(folder); folder = dirname(folder)) {
    try {
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}

/** `temporary` is a free name on the same disk. */
export function applyPruning(out: string, { assetPath, removals, rest }: Pruning, temporary: string): void {
  for (const path of removals) removeWithEmptyFolders(join(out, path), out);
  if (rest) writeRecord(out, assetPath, rest, temporary);
  else removeWithEmptyFolders(recordPath(out, assetPath), recordsFolder(out));
}
