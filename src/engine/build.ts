import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { now } from '../core/clock.ts';
import { fold } from '../core/paths.ts';
import type { AssetReport, Report } from '../core/report.ts';
import { refuseToReplace } from '../ui/report/foreign.ts';
import { saveReport } from '../ui/report/save.ts';
import { chromeTrace, TRACE_SIGNATURE } from '../ui/report/trace.ts';
import { type Outcome, reportAsset } from './asset-report.ts';
import { isLongBatch, tuneForLongBatch } from './long-batch.ts';
import { estimateMemory, streams } from './memory.ts';
import { inputsInsideOut, type Plan } from './plan/plan.ts';
import type { Shard } from './plan/select.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { openSession, type Session } from './session.ts';
import { applyCommit, discard } from './store/commit.ts';
import { buildsOutputs, FreshnessCheck } from './store/freshness.ts';
import { writeRecord } from './store/records.ts';
import { diagnose, writingIn } from './task/diagnose.ts';
import type { Asset, AssetRecord, Runner, Task, TaskResult } from './task/task.ts';

export type ProgressEvent =
  /** Once every asset has been checked. `bytes` is the size of the inputs still to build. */
  | { type: 'planned'; assets: number; toBuild: number; bytes: number }
  /** For every asset, as it is found cached, is built or fails. `bytes` counts toward the planned ones. */
  | { type: 'asset'; asset: AssetReport; bytes: number }
  | { type: 'notice'; message: string };

export interface BuildOptions extends PoolOptions {
  /** Rebuild what is up to date too, and replace files that vrkiln did not write. */
  force?: boolean;
  /** Start no more assets once one has failed. */
  failFast?: boolean;
  /** A file to write a Chrome trace to. */
  trace?: string;
  /** Stops the run. What is done is kept and reported, and the call rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?(event: ProgressEvent): void;
}

/** What the engine's own callers add. */
export interface BuildSettings extends BuildOptions {
  /** When the caller started, for the report's total. */
  start: number;
  /** The process exits after this run, so a task may run on its main thread and V8 may be tuned. */
  ownsProcess?: boolean;
  shard?: Shard;
  /** The manifest whose leftovers are to be deleted. */
  prune?: string;
  /** Runs the tasks elsewhere than on the local pool. */
  openRunner?(sample: Task): Promise<Runner>;
  onResult?(asset: Asset, result: TaskResult): void;
}

export interface PreparedRun {
  plan: Plan;
  /** Some or all of the plan's. */
  assets: Asset[];
  settings: BuildSettings;
}

/** Checking is synchronous, so it pauses this often to let signals and the lock's heartbeat through. */
const ASSETS_BETWEEN_PAUSES = 256;
/** Above this, one step of the work can outlast the wait for Ctrl-C, and a thread's start no longer shows. */
const MOST_BYTES_ON_MAIN_THREAD = 2 ** 29;

/** One pass over the chosen assets: check each, build the stale ones, and report. */
class Build {
  readonly #reports = new Map<Asset, AssetReport>();
  readonly #traced: (TaskResult & { input: string })[] = [];
  readonly #out: string;
  #adapter: string | null = null;
  #failed = false;

  constructor(
    private readonly plan: Plan,
    private readonly assets: Asset[],
    private readonly session: Session,
    private readonly settings: BuildSettings,
  ) {
    this.#out = plan.index.folders.out;
  }

  async run(): Promise<Report> {
    const { signal, failFast, onProgress } = this.settings;
    for (const message of this.plan.notices) onProgress?.({ type: 'notice', message });
    const tasks = await this.#findWork();
    const bytes = tasks.reduce((sum, { asset }) => sum + asset.inputBytes, 0);
    onProgress?.({ type: 'planned', assets: this.assets.length, toBuild: tasks.length, bytes });
    const stopped = (): boolean => Boolean(signal?.aborted || (failFast && this.#failed));
    try {
      if (tasks.length > 0 && !stopped()) await this.#runTasks(tasks);
    } catch (error) {
      // A queue that broke down must not leave the last run's report standing as this one's.
      this.#save([]);
      signal?.throwIfAborted();
      throw error;
    }
    const report = this.#save(stopped() ? [] : await this.#prune());
    signal?.throwIfAborted();
    return report;
  }

  #finish(asset: Asset, outcome: Outcome, bytes = 0): void {
    const report = reportAsset(asset, outcome);
    this.#reports.set(asset, report);
    this.#failed ||= report.status === 'failed';
    this.settings.onProgress?.({ type: 'asset', asset: report, bytes });
  }

  async #findWork(): Promise<Task[]> {
    const { force = false, signal } = this.settings;
    const { runId, staging } = this.session;
    const freshness = new FreshnessCheck(this.plan.index, signal);
    let inputsInTheWay: Map<string, string[]> | undefined;
    const tasks: Task[] = [];
    for (const [position, asset] of this.assets.entries()) {
      if (position % ASSETS_BETWEEN_PAUSES === ASSETS_BETWEEN_PAUSES - 1) await breathe();
      if (signal?.aborted) break;
      const error = this.plan.refused.get(asset);
      if (error) {
        this.#finish(asset, { status: 'failed', error });
        continue;
      }
      const { record, stale, restamped } = await freshness.judge(asset, force);
      if (record && stale.size === 0) {
        if (restamped) this.#restamp(asset, record);
        this.#finish(asset, { status: 'cached', record });
        continue;
      }
      inputsInTheWay ??= inputsInsideOut(this.plan);
      tasks.push({
        runId,
        folders: this.plan.index.folders,
        asset,
        stale: [...stale.keys()],
        staging: `${staging}/${runId}-${position}`,
        force,
        inputsInTheWay: inputsInTheWay.get(fold(asset.assetPath)) ?? [],
      });
    }
    // The largest go first, so that none is left running alone at the end.
    return tasks.sort((a, b) => b.asset.inputBytes - a.asset.inputBytes);
  }

  #restamp({ assetPath }: Asset, record: AssetRecord): void {
    try {
      writeRecord(this.#out, assetPath, record, this.session.temporary);
    } catch {
      // It only saves the next run some reading, so a full disk is no reason to stop.
    }
  }

  async #runTasks(tasks: Task[]): Promise<void> {
    const { signal, failFast, openRunner, ownsProcess } = this.settings;
    if (ownsProcess && !openRunner && isLongBatch(tasks)) await tuneForLongBatch();
    const runner = openRunner ? await openRunner(tasks[0]) : new Pool(this.settings, this.#needsNoThread(tasks));
    const interrupt = (): void => runner.stop({ running: true });
    signal?.addEventListener('abort', interrupt);
    try {
      if (signal?.aborted) return;
      await Promise.all(
        tasks.map(async (task) => {
          const result = await runner.run(task);
          if (result) this.#settle(task, result);
          if (failFast && this.#failed) runner.stop({ running: false });
        }),
      );
    } finally {
      signal?.removeEventListener('abort', interrupt);
      await runner.close();
    }
  }

  /**
   * A lone capture is streamed in pieces, off the heap, so signals and the timeout still get through, and
   * there is no other asset to shield from it.
   */
  #needsNoThread(tasks: Task[]): boolean {
    const { ownsProcess = false, workers, memory, timeout } = this.settings;
    return (
      ownsProcess &&
      (workers ?? memory ?? timeout) === undefined &&
      tasks.length === 1 &&
      streams(tasks[0]) &&
      estimateMemory(tasks[0]) < MOST_BYTES_ON_MAIN_THREAD
    );
  }

  #settle({ asset, stale, staging }: Task, result: TaskResult): void {
    let { commit, error } = result;
    const folder = join(this.#out, result.staging ?? staging);
    try {
      if (commit) applyCommit(this.#out, folder, commit);
    } catch (failure) {
      [commit, error] = [null, diagnose(failure)];
    }
    discard(folder);
    this.#adapter ??= result.adapter;
    if (this.settings.trace) this.#traced.push({ ...result, commit: null, input: asset.input });
    this.settings.onResult?.(asset, { ...result, error });
    const status = error ? 'failed' : buildsOutputs(asset, stale) ? 'built' : 'cached';
    const ms = result.end - result.start;
    this.#finish(
      asset,
      { status, ms, error, record: commit?.record, warnings: commit ? result.warnings : [] },
      asset.inputBytes,
    );
  }

  async #prune(): Promise<string[]> {
    const { prune: origin, onProgress } = this.settings;
    if (origin === undefined) return [];
    const { applyPruning, findPrunings } = await import('./store/prune.ts');
    const prunings = await findPrunings(this.plan, origin);
    for (const pruning of prunings) {
      writingIn(this.#out, () => applyPruning(this.#out, pruning, this.session.temporary));
      for (const { message } of pruning.warnings) onProgress?.({ type: 'notice', message });
    }
    return prunings.flatMap(({ removals }) => removals);
  }

  #save(pruned: string[]): Report {
    const { start, trace, force = false, onProgress } = this.settings;
    const assets = this.assets.flatMap((asset) => this.#reports.get(asset) ?? []);
    const unfinished = this.assets.length - assets.length;
    const report: Report = {
      version: 1,
      adapter: this.#adapter,
      ms: Math.round(now() - start),
      assets,
      unfinished,
      pruned,
    };
    const foreign = writingIn(this.#out, () => saveReport(report, this.#out, this.session.temporary, force));
    for (const name of foreign) {
      onProgress?.({ type: 'notice', message: `${name} was not written: the one in ${this.#out} is not vrkiln's.` });
    }
    if (trace) {
      writingIn(dirname(trace), () => {
        mkdirSync(dirname(trace), { recursive: true });
        writeFileSync(trace, JSON.stringify(chromeTrace(this.#traced, start)));
      });
    }
    return report;
  }
}

/** Brings a run's assets up to date. */
export async function build(
  { plan, assets, settings: given }: PreparedRun,
  more: Partial<BuildSettings> = {},
): Promise<Report> {
  const settings = { ...given, ...more };
  settings.signal?.throwIfAborted();
  if (settings.trace) refuseToReplace('--trace', settings.trace, TRACE_SIGNATURE);
  using session = await openSession(plan.index.folders.out, settings.shard, settings.signal);
  return await new Build(plan, assets, session, settings).run();
}
