import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { renamePatiently } from '../../core/rename.ts';
import type { RunState } from '../../core/report.ts';
import type { Shard } from '../plan/select.ts';
import { runsFolder } from './layout.ts';
import { namesBelow, readJson } from './records.ts';
import { statOf } from './stamps.ts';

// Each holder of the lock has a file of its own, so that shards never write the same one.

export const ownerOf = (shard?: Shard): string => (shard ? `shard-${shard.index}-of-${shard.count}` : 'all');

function readOwn(out: string, owner: string): RunState[] {
  const runs = readJson<RunState[]>(join(runsFolder(out), `${owner}.json`));
  return Array.isArray(runs) ? runs.filter((run) => typeof run?.started === 'string') : [];
}

const isCurrent = (out: string, { manifest }: RunState): boolean =>
  manifest === null || statOf(resolve(out, manifest)) !== null;

/** The last run of each manifest and of `convert`, the latest first. Shards of one count stand side by side. */
export function lastRuns(out: string): RunState[] {
  const runs = namesBelow(runsFolder(out))
    .flatMap((owner) => readOwn(out, owner))
    .filter((run) => isCurrent(out, run))
    .sort((a, b) => (a.started < b.started ? 1 : -1));
  return runs.filter(
    (run) => runs.find(({ manifest }) => manifest === run.manifest)?.shard?.count === run.shard?.count,
  );
}

export function saveRun(out: string, run: RunState, temporary: string): void {
  const owner = ownerOf(run.shard);
  const others = readOwn(out, owner).filter((other) => other.manifest !== run.manifest && isCurrent(out, other));
  mkdirSync(runsFolder(out), { recursive: true });
  writeFileSync(temporary, JSON.stringify([run, ...others]));
  renamePatiently(temporary, join(runsFolder(out), `${owner}.json`));
}
