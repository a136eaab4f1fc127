import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { now } from '../core/clock.ts';
import { AssetError, UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { build, type PreparedRun } from './build.ts';
import { weighInput } from './plan/assets.ts';
import { settleIdentities } from './plan/identity.ts';
import { withKnownSiblings } from './plan/members.ts';
import { changedAnswer, FreshnessCheck } from './store/freshness.ts';
import { Holdings } from './store/holdings.ts';
import { sizeAndTimeOf, stampOf, statOf } from './store/stamps.ts';
import type { Asset, Dependencies } from './task/task.ts';

const LEAST_PAUSE_MS = 300;
/** The pause is this many times the length of a check, so a large library does not keep a core busy. */
const PAUSE_PER_CHECK = 5;

/** The failures that are mended in the output folder, not in the input. */
const OBSTACLES = ['foreign-file', 'unwritable', 'output-changed'];

/** The failures that can pass with no sign that a watcher could see. They are tried again after a pause that doubles. */
const PASSING = ['disk-full', 'unwritable', 'unreadable'];
const RETRY_MS = { first: 1000, most: 60_000 };

/** What a failed asset had read. It is tried again when one of those files, or its options, change. */
interface Failure {
  attempted: Dependencies;
  signature: string;
}

const stampAt = (path: string): string | null => {
  const stats = statOf(path);
  return stats && stampOf(stats);
};

function signatureOf(base: string, asset: Asset, { files }: Dependencies): string {
  const paths = [asset.input, ...files.map(({ path }) => path)];
  return JSON.stringify([asset.steps, paths.map((path) => stampAt(resolve(base, path)))]);
}

/**
 * False if a file was still being copied when the task saw it. Windows sets a copy's size first, so the time
 * counts too; the rest of a stamp may differ between machines.
 */
const hasSettled = (base: string, { files }: Dependencies): boolean =>
  files.every(({ path, stamp }) => stamp?.startsWith(`${sizeAndTimeOf(statOf(resolve(base, path)))}:`));

async function hasWork({ plan, assets, settings }: PreparedRun, failures: Map<string, Failure>): Promise<boolean> {
  const holdings = new Holdings(plan.index.folders.out);
  await settleIdentities(plan, holdings, settings.signal);
  const freshness = new FreshnessCheck(plan.index, settings.signal);
  const accepted = assets.filter((candidate) => !plan.refused.has(candidate));
  for (const asset of withKnownSiblings(accepted, holdings)) {
    const failure = failures.get(asset.assetPath);
    if (!failure) {
      const { stale, restamped } = await freshness.judge(asset, holdings.get(asset.assetPath));
      if (stale.size > 0) return true;
      // Otherwise a large file that was only touched would be hashed at every check.
      if (restamped && weighInput(asset, plan.index) > 2 ** 24) return true;
    } else if (failure.signature !== signatureOf(plan.index.folders.base, asset, failure.attempted)) return true;
    else if (changedAnswer(plan.index, failure.attempted)) return true;
  }
  return false;
}

/**
 * Builds, and builds again whenever there is work, until the run's signal aborts. It polls with the same
 * check as a run, so it sees every dependency and works on network shares, which send no change events.
 */
export async function watch(prepare: () => Promise<PreparedRun>, onReport: (report: Report) => void): Promise<never> {
  const failures = new Map<string, Failure>();
  const { signal, onProgress } = (await prepare()).settings;
  let builtAssets: string | undefined;
  /** The stamps, after the last build, of the folders where something was in an asset's way. */
  let obstructed = new Map<string, string | null>();
  let retry = { at: Infinity, pauseMs: RETRY_MS.first };
  let complaint = '';
  for (;;) {
    const start = now();
    let checkMs = 0;
    try {
      const prepared = await prepare();
      const { plan, assets, settings } = prepared;
      const current = JSON.stringify([
        plan.jobs,
        assets.map((asset) => [asset.assetPath, asset.steps.length, asset.jobOutputs]),
      ]);
      const isCleared = [...obstructed].some(([folder, stamp]) => stampAt(folder) !== stamp);
      const due = current !== builtAssets || isCleared || start >= retry.at || (await hasWork(prepared, failures));
      checkMs = now() - start;
      if (due) {
        const force = settings.force && builtAssets === undefined;
        failures.clear();
        const folders: string[] = [];
        // The check has settled the first plan's names, and a build must do that under its lock.
        const report = await build(await prepare(), {
          force,
          failFast: false,
          onResult(asset, result) {
            if (!result.error) return;
            if (OBSTACLES.includes(result.error.code))
              folders.push(dirname(join(plan.index.folders.out, asset.assetPath)));
            const attempted = result.attempted ?? { files: [], queries: [] };
            const { base } = plan.index.folders;
            const signature = hasSettled(base, attempted) ? signatureOf(base, asset, attempted) : '';
            failures.set(asset.assetPath, { attempted, signature });
          },
        });
        builtAssets = current;
        obstructed = new Map(folders.map((folder) => [folder, stampAt(folder)]));
        const errors = [...report.assets.map(({ error }) => error), ...report.jobs.flatMap((job) => job.errors)];
        retry = errors.some((error) => error && PASSING.includes(error.code))
          ? { at: now() + retry.pauseMs, pauseMs: Math.min(2 * retry.pauseMs, RETRY_MS.most) }
          : { at: Infinity, pauseMs: RETRY_MS.first };
        onReport(report);
      }
      complaint = '';
    } catch (error) {
      if (!(error instanceof UsageError || error instanceof AssetError)) throw error;
      if (error.message !== complaint) onProgress?.({ type: 'notice', message: error.message });
      complaint = error.message;
      // The page shows the complaint until the next build, whether or not that has work.
      retry.at = 0;
    }
    await sleep(Math.max(LEAST_PAUSE_MS, checkMs * PAUSE_PER_CHECK), undefined, { signal });
  }
}
