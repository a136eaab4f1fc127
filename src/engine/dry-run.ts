import { withKnownSiblings } from './plan/members.ts';
import { type ManifestOptions, planRun } from './prepare-run.ts';
import { FreshnessCheck } from './store/freshness.ts';
import { Holdings } from './store/holdings.ts';
import { findPrunings } from './store/prune.ts';
import { survey, wantedBy } from './survey.ts';
import { STATS_STEP } from './task/task.ts';

export interface DryRun {
  version: 1;
  assets: {
    job: string;
    input: string;
    member?: string;
    status: 'stale' | 'cached' | 'failed';
    /** Why each output would be built, or why the asset would fail. */
    reasons: Record<string, string>;
  }[];
  /** The files that `prune` would delete, relative to `out`. */
  pruned: string[];
}

/** Says what `run` would build and why, and writes nothing. */
export async function dryRun(manifestPath: string, options: ManifestOptions = {}): Promise<DryRun> {
  const { plan, assets, settings } = await planRun(manifestPath, options);
  const holdings = new Holdings(plan.index.folders.out);
  const { handovers } = await survey(plan, holdings, settings);
  for (const message of plan.notices) options.onProgress?.({ type: 'notice', message });
  const freshness = new FreshnessCheck(plan.index, options.signal);
  const entries: DryRun['assets'] = [];
  for (const asset of withKnownSiblings(assets, holdings)) {
    const error = plan.refused.get(asset);
    const handover = handovers.get(asset);
    const record = handover?.record ?? holdings.get(asset.assetPath);
    const { stale } = await freshness.judge(asset, record, options.force);
    const from = holdings.get(asset.assetPath)?.input;
    for (const output of from !== asset.input ? stale.keys() : []) {
      if (handover?.record.steps[output]) stale.set(output, `it has moved from ${from}`);
    }
    options.signal?.throwIfAborted();
    if (asset.steps.length > 1) stale.delete(STATS_STEP);
    const member = asset.member?.name ?? record?.member;
    const who = { job: asset.job, input: asset.input, ...(member && { member }) };
    const status = stale.size > 0 ? 'stale' : 'cached';
    entries.push(
      error
        ? { ...who, status: 'failed', reasons: { [error.code]: error.message } }
        : { ...who, status, reasons: Object.fromEntries(stale) },
    );
  }
  const scope = { plan, holdings, wanted: wantedBy(plan, holdings), forget: settings.forget, failures: new Map() };
  const prunings = settings.prune ? await findPrunings(scope) : [];
  return { version: 1, assets: entries, pruned: prunings.flatMap(({ removals }) => removals) };
}
