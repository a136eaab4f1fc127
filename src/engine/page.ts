import { resolve } from 'node:path';
import type { AssetReport, AssetState, Gallery, RunState } from '../core/report.ts';
import { saveGallery } from '../ui/report/save.ts';
import { reportAsset } from './asset-report.ts';
import { type Failure, Failures } from './store/failures.ts';
import { Holdings } from './store/holdings.ts';
import { recordPath } from './store/layout.ts';
import { isOfWholeJob } from './store/ownership.ts';
import { lastRuns, saveRun } from './store/runs.ts';
import { statOf } from './store/stamps.ts';
import type { AssetRecord } from './task/task.ts';

/** What a run knows of its output folder. */
export interface Knowledge {
  holdings: Holdings;
  failures: Failures;
  /** The assets that it has finished, in its own order. */
  reports: { assetPath: string; report: AssetReport }[];
}

export const knowledgeOf = (out: string): Knowledge => ({
  holdings: new Holdings(out),
  failures: new Failures(out),
  reports: [],
});

/** An asset that this run did not look at, or one that failed and so reported none of its last good files. */
function reportFromState(record: AssetRecord | undefined, failure: Failure | undefined): AssetReport {
  const { job, input, member } = (failure ?? record) as Failure | AssetRecord;
  const steps = Object.keys(record?.steps ?? {}).map((output) => ({ output }));
  const report = reportAsset({ job, input, steps }, { status: failure ? 'failed' : 'cached', record, member });
  return { ...report, error: failure?.error ?? null };
}

function assetStates({ holdings, failures, reports }: Knowledge): AssetState[] {
  const { out } = holdings;
  function stateOf(assetPath: string, own?: AssetReport): AssetState {
    const [record, failure] = [holdings.get(assetPath), failures.all.get(assetPath)];
    const report = own && !failure ? own : { ...reportFromState(record, failure), ms: own?.ms ?? 0 };
    return {
      ...report,
      builtAt: record?.built?.time ?? (record && statOf(recordPath(out, assetPath))?.mtime.toISOString()) ?? null,
      buildMs: record?.built?.ms ?? null,
      ...(failure && { failedAt: failure.time }),
    };
  }
  const others = new Set(
    holdings.except(reports).flatMap(({ assetPath, record }) => (isOfWholeJob(record) ? [] : assetPath)),
  );
  for (const [assetPath, { origin, source }] of failures.all) {
    // What was never built, and is no longer asked for, has left nothing in the folder.
    if (statOf(resolve(out, origin ?? source))) others.add(assetPath);
  }
  for (const { assetPath } of failures.all.size > 0 ? reports : []) others.delete(assetPath);
  return [
    ...reports.map(({ assetPath, report }) => stateOf(assetPath, report)),
    ...[...others].sort().map((name) => stateOf(name)),
  ];
}

/**
 * Notes how a run stands, and writes the page of all that the folder holds. False if the page there is someone
 * else's.
 */
export function savePage(run: RunState, known: Knowledge, temporary: string, force: boolean): boolean {
  const { out } = known.holdings;
  saveRun(out, run, temporary);
  for (let runs = lastRuns(out); ; ) {
    // Other shards change the folder meanwhile, and whichever writes last must have seen them all.
    const fresh = run.shard ? { ...knowledgeOf(out), reports: known.reports } : known;
    const gallery: Gallery = { time: new Date().toISOString(), assets: assetStates(fresh), runs };
    const isSaved = saveGallery(gallery, out, temporary, force);
    const [shown, latest] = [runs, run.shard ? lastRuns(out) : runs];
    if (shown === latest || JSON.stringify(shown) === JSON.stringify(latest)) return isSaved;
    runs = latest;
  }
}
