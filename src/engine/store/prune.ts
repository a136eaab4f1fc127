import { join, posix, resolve } from 'node:path';
import type { Diagnostic } from '../../core/errors.ts';
import { fold } from '../../core/paths.ts';
import { findAbsences } from '../plan/offline.ts';
import type { Plan } from '../plan/plan.ts';
import type { Asset, AssetRecord } from '../task/task.ts';
import type { Failure } from './failures.ts';
import type { Held, Holdings } from './holdings.ts';
import { recordPath, recordsFolder } from './layout.ts';
import { sortLeftovers } from './leftovers.ts';
import { outputsOf } from './ownership.ts';
import { writeRecord } from './records.ts';
import { removeWithEmptyFolders } from './remove.ts';
import { isSameFile } from './stamps.ts';

/** What one asset no longer needs. */
export interface Pruning {
  assetPath: string;
  removals: string[];
  warnings: Diagnostic[];
  /** What is left of its record; nothing if all of it is gone. */
  rest: AssetRecord | undefined;
}

export interface PruneScope {
  plan: Plan;
  holdings: Holdings;
  /** All that the manifest asks for: further members and the outputs of whole jobs too. */
  wanted: Asset[];
  forget: string[] | undefined;
  /** Those of the wanted assets that have failed, by asset path. */
  failures: Map<string, Failure>;
}

const stemOf = (input: string): string => fold(posix.basename(input)).replace(/(?<=.)\..*/s, '');

/** The failed input that may be meant to take a gone one's place: one of the same name, or one that came as it went. */
function successorsOf(gone: Held[], failures: Map<string, Failure>): Map<Held, Failure> {
  const byStem = new Map([...failures.values()].map((failure) => [stemOf(failure.input), failure]));
  const goneStems = new Set(gone.map(({ record }) => stemOf(record.input)));
  const unexplained = [...failures.values()].filter(({ input }) => !goneStems.has(stemOf(input)));
  const byArrival = new Map(
    unexplained.flatMap((failure) => (failure.mayReplace ?? []).map((name) => [name, failure])),
  );
  return new Map(
    gone.flatMap((held) => {
      const failure = byStem.get(stemOf(held.record.input)) ?? byArrival.get(held.assetPath);
      return failure ? [[held, failure]] : [];
    }),
  );
}

/** Finds the files that this manifest wrote for inputs, or outputs, that it no longer has. */
export async function findPrunings(scope: PruneScope): Promise<Pruning[]> {
  const { plan, holdings, wanted, forget, failures } = scope;
  const { gone } = findAbsences(plan, holdings.except(wanted), forget);
  const { base, out } = plan.index.folders;
  const successors = successorsOf(gone, failures);
  const prunings = [...successors].map(([{ assetPath, record }, { input }]): Pruning => {
    const message = `The outputs of ${record.input} are kept until ${input}, which may replace it, builds or is removed.`;
    return { assetPath, rest: record, removals: [], warnings: [{ code: 'kept-for-failure', message }] };
  });

  const candidates = [
    ...wanted.filter(({ assetPath }) => !failures.has(assetPath)),
    ...gone.filter((held) => !successors.has(held)).map(({ assetPath }) => ({ assetPath, steps: [] })),
  ].flatMap(({ assetPath, steps }) => {
    const record = holdings.get(assetPath);
    const all = Object.entries(record?.steps ?? {});
    const kept = all.filter(
      ([name, { origin }]) => origin !== plan.origin || steps.some(({ output }) => output === name),
    );
    if (!record || kept.length === all.length) return [];
    const outputs = all.filter((entry) => !kept.includes(entry)).flatMap(([, step]) => step.outputs);
    return { assetPath, outputs, rest: kept.length > 0 ? { ...record, steps: Object.fromEntries(kept) } : undefined };
  });
  if (candidates.length === 0) return prunings;

  // Where the disk ignores letter case, a file may be another asset's under another spelling.
  const staying = [...holdings.except(candidates).map(({ record }) => record), ...candidates.map(({ rest }) => rest)];
  const inUse = new Map(staying.flatMap(outputsOf).map(({ path }) => [fold(path), path]));
  const inputs = new Set(wanted.map(({ input }) => resolve(base, input)));
  const isInUse = (path: string): boolean => {
    const twin = inUse.get(fold(path));
    return inputs.has(join(out, path)) || (twin !== undefined && isSameFile(join(out, twin), join(out, path)));
  };
  for (const { assetPath, outputs, rest } of candidates) {
    const unused = outputs.filter(({ path }) => !isInUse(path));
    prunings.push({ assetPath, rest, ...(await sortLeftovers(out, unused)) });
  }
  return prunings;
}

/** `temporary` is a free name on the same disk. */
export function applyPruning(holdings: Holdings, { assetPath, removals, rest }: Pruning, temporary: string): void {
  const { out } = holdings;
  for (const path of removals) removeWithEmptyFolders(join(out, path), out);
  if (rest) writeRecord(out, assetPath, rest, temporary);
  else removeWithEmptyFolders(recordPath(out, assetPath), recordsFolder(out));
  holdings.set(assetPath, rest);
}
