import { resolve } from 'node:path';
import type { Outcome } from './asset-report.ts';
import { finishJob, type Standing } from './job/finish-job.ts';
import { allJobAssets } from './job/job-assets.ts';
import type { Journal } from './journal.ts';
import type { Plan, PlannedJob } from './plan/plan.ts';
import type { Held } from './store/holdings.ts';
import { originsOf } from './store/ownership.ts';
import { statOf } from './store/stamps.ts';
import type { Asset } from './task/task.ts';

const SHARD_NOTICE =
  'A shard makes no output of a whole job, and checks no budget. Run once without --shard when all shards are done.';

export interface JobsToFinish {
  plan: Plan;
  journal: Journal;
  /** The jobs that the run touched. */
  jobs: PlannedJob[];
  /** Every asset of the plan, further members too, whether or not the run looked at it. */
  assets: Asset[];
  offline: Held[];
  update(asset: Asset): Promise<Outcome>;
}

/** An offline asset's files are still there, so it keeps its row and its share of the budget. */
function standingsIn(job: PlannedJob, { journal, assets, offline }: JobsToFinish): Standing[] {
  const present = assets.filter((asset) => asset.job === job.name);
  const absent = offline.flatMap(({ assetPath, record }) =>
    record.job === job.name ? { ...present[0], input: record.input, assetPath, member: undefined } : [],
  );
  const all =
    absent.length > 0 ? [...present, ...absent].sort((a, b) => (a.assetPath < b.assetPath ? -1 : 1)) : present;
  return all.map((asset) => ({
    asset,
    record: journal.holdings.get(asset.assetPath),
    error: journal.finished.get(asset)?.outcome.error ?? journal.failures.all.get(asset.assetPath)?.error,
  }));
}

/** A job's own outputs have fixed names, so a job of the same name in another manifest cannot have them too. */
function refuseNamesake({ assetPath, origin }: Asset, { holdings }: Journal): Outcome | undefined {
  const record = holdings.get(assetPath);
  const other =
    record && originsOf(record).find((path) => path !== origin && path && statOf(resolve(holdings.out, path)));
  if (!other) return undefined;
  const message = `${assetPath} belongs to the job of this name in ${other}. Rename one of the two jobs.`;
  return { status: 'failed', error: { code: 'name-clash', message } };
}

export async function finishJobs(work: JobsToFinish): Promise<void> {
  const { plan, journal } = work;
  for (const job of work.jobs) {
    const update = async (asset: Asset): Promise<Outcome> => refuseNamesake(asset, journal) ?? work.update(asset);
    const report = await finishJob(job, standingsIn(job, work), plan.index.folders, update);
    if (report) journal.jobs.push(report);
  }
}

/** A shard leaves whole jobs alone, since the other shards are still changing their assets. */
export function excuseShard(plan: Plan, jobs: PlannedJob[], journal: Journal): void {
  if (jobs.some(({ budget }) => budget !== undefined) || allJobAssets(plan).length > 0) journal.notify(SHARD_NOTICE);
}
