import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { now } from '../core/clock.ts';
import { fold } from '../core/paths.ts';
import type { AssetReport, JobReport, Report } from '../core/report.ts';
import { refuseToReplace } from '../ui/report/foreign.ts';
import { saveReport } from '../ui/report/save.ts';
import { chromeTrace, TRACE_SIGNATURE } from '../ui/report/trace.ts';
import { type Outcome, reportAsset } from './asset-report.ts';
import { finishJob, type Standing } from './job/finish-job.ts';
import { allJobAssets } from './job/job-assets.ts';
import { isLongBatch, tuneForLongBatch } from './long-batch.ts';
import { estimateMemory, streams } from './memory.ts';
import { siblingsOf, withKnownSiblings } from './plan/members.ts';
import { inputsInsideOut, type Plan, type PlannedJob } from './plan/plan.ts';
import type { Shard } from './plan/select.ts';
import { Pool, type PoolOptions } from './pool.ts';
import { openSession, type Session } from './session.ts';
import { applyCommit, discard } from './store/commit.ts';
import { buildsOutputs, FreshnessCheck } from './store/freshness.ts';
import { readRecord, writeRecord } from './store/records.ts';
import { diagnose, writingIn } from './task/diagnose.ts';
import type { Asset, AssetRecord, Member, Runner, Task, TaskResult } from './task/task.ts';

export type ProgressEvent =
  /** Once every asset has been checked. `bytes` is the size of the inputs still to build. */
  | { type: 'planned'; assets: number; toBuild: number; bytes: number }
  /** For every asset, as it is found cached, is built or fails. `bytes` counts toward the planned ones. */
  | { type: 'asset'; asset: AssetReport; bytes: number }
  | { type: 'notice'; message: string };

export interface BuildOptions extends PoolOptions {
  /** Rebuild what is up to date too, and replace files that vrkiln did not write. */
  force?: boolean;
  /** Further folders that inputs may take textures and other files from. */
  allow?: string[];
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
const SHARD_NOTICE =
  'A shard makes no output of a whole job, and checks no budget. Run once without --shard when all shards are done.';

/** One pass over the chosen assets: check each, build the stale ones, and report. */
class Build {
  readonly #finished = new Map<Asset, { outcome: Outcome; report: AssetReport }>();
  /** The further members of inputs that hold several, by the first. */
  readonly #siblings = new Map<Asset, Asset[]>();
  readonly #freshness: FreshnessCheck;
  #inputsInTheWay: Map<string, string[]> | undefined;
  #taskCount = 0;
  #jobs: JobReport[] = [];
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
    this.#freshness = new FreshnessCheck(plan.index, settings.signal);
  }

  async run(): Promise<Report> {
    const { signal, failFast, onProgress } = this.settings;
    for (const message of this.plan.notices) onProgress?.({ type: 'notice', message });
    const tasks = await this.#findWork(this.assets);
    const bytes = tasks.reduce((sum, { asset }) => sum + asset.inputBytes, 0);
    onProgress?.({ type: 'planned', assets: this.#covered.length, toBuild: tasks.length, bytes });
    const stopped = (): boolean => Boolean(signal?.aborted || (failFast && this.#failed));
    try {
      if (tasks.length > 0 && !stopped()) await this.#runTasks(tasks);
      if (!stopped()) await this.#finishJobs();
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

  get #covered(): Asset[] {
    return this.assets.flatMap((asset) => [asset, ...(this.#siblings.get(asset) ?? [])]);
  }

  #finish(asset: Asset, outcome: Outcome, bytes = 0): void {
    try {
      for (const { output } of asset.steps) {
        for (const name of outcome.record?.steps[output]?.shared ?? []) this.session.shared.restore(name);
      }
    } catch (error) {
      Object.assign(outcome, { status: 'failed', error: diagnose(error) });
    }
    const report = reportAsset(asset, outcome);
    this.#finished.set(asset, { outcome, report });
    this.#failed ||= report.status === 'failed';
    this.settings.onProgress?.({ type: 'asset', asset: report, bytes });
  }

  async #findWork(assets: Asset[]): Promise<Task[]> {
    const { force, signal } = this.settings;
    const tasks: Task[] = [];
    for (const [position, asset] of assets.entries()) {
      if (position % ASSETS_BETWEEN_PAUSES === ASSETS_BETWEEN_PAUSES - 1) await breathe();
      if (signal?.aborted) break;
      const error = this.plan.refused.get(asset);
      if (error) {
        this.#finish(asset, { status: 'failed', error });
        continue;
      }
      const { record, stale, restamped } = await this.#freshness.judge(asset, force);
      if (record && stale.size === 0) {
        if (restamped) this.#restamp(asset, record);
        this.#finish(asset, { status: 'cached', record });
        if (record.members) tasks.push(...(await this.#findSiblingsWork(asset, record.members)));
      } else tasks.push(this.#taskFor(asset, [...stale.keys()]));
    }
    // The largest go first, so that none is left running alone at the end.
    return tasks.sort((a, b) => b.asset.inputBytes - a.asset.inputBytes);
  }

  #findSiblingsWork(first: Asset, members: Member[]): Promise<Task[]> {
    const siblings = siblingsOf(first, members);
    this.#siblings.set(first, siblings);
    return this.#findWork(siblings);
  }

  #taskFor(asset: Asset, stale: string[]): Task {
    const { runId, staging } = this.session;
    this.#inputsInTheWay ??= inputsInsideOut(this.plan);
    return {
      runId,
      folders: this.plan.index.folders,
      asset,
      stale,
      staging: `${staging}/${runId}-${this.#taskCount++}`,
      force: this.settings.force ?? false,
      inputsInTheWay: this.#inputsInTheWay.get(fold(asset.assetPath)) ?? [],
    };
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
    const runTask = async (task: Task): Promise<void> => {
      if (signal?.aborted) return;
      const result = await runner.run(task);
      if (result) this.#settle(task, result);
      if (failFast && this.#failed) runner.stop({ running: false });
      else if (result?.members?.length)
        await Promise.all((await this.#findSiblingsWork(task.asset, result.members)).map(runTask));
    };
    try {
      await Promise.all(tasks.map(runTask));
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

  #commit({ staging }: Task, result: TaskResult): Pick<Outcome, 'record' | 'warnings' | 'error'> {
    const { commit, error, warnings } = result;
    const folder = join(this.#out, result.staging ?? staging);
    try {
      if (!commit) return { error };
      for (const file of commit.shared ?? []) this.session.shared.place(file);
      applyCommit(this.#out, folder, commit);
      return { error, warnings, record: commit.record };
    } catch (failure) {
      return { error: diagnose(failure) };
    } finally {
      discard(folder);
    }
  }

  #settle(task: Task, result: TaskResult): void {
    const { asset, stale } = task;
    const { error = null, ...committed } = this.#commit(task, result);
    this.#adapter ??= result.adapter;
    if (this.settings.trace) this.#traced.push({ ...result, commit: null, input: asset.input });
    this.settings.onResult?.(asset, { ...result, error });
    const status = error ? 'failed' : buildsOutputs(asset, stale) ? 'built' : 'cached';
    const member = result.members?.[0]?.name;
    this.#finish(asset, { ...committed, status, error, member, ms: result.end - result.start }, asset.inputBytes);
  }

  /** A job's own outputs are made here, from committed files, so a queue's workers have no part in them. */
  async #updateJobOutput(asset: Asset): Promise<Outcome> {
    const { record, stale } = await this.#freshness.judge(asset, this.settings.force);
    if (stale.size === 0) return { status: 'cached', record };
    const task = this.#taskFor(asset, [...stale.keys()]);
    const { executeTask } = await import('./task/execute.ts');
    const committed = this.#commit(task, await executeTask(task, null));
    return { ...committed, status: committed.error ? 'failed' : 'built' };
  }

  #standingsIn(job: PlannedJob): Standing[] {
    const assets = this.plan.assets
      .filter((asset) => asset.job === job.name)
      .flatMap((asset) => {
        const siblings = this.#siblings.get(asset);
        if (siblings) return [asset, ...siblings];
        return this.#finished.get(asset)?.outcome.record ? [asset] : withKnownSiblings([asset], this.#out);
      });
    return assets.map((asset) => {
      const { record = readRecord(this.#out, asset.assetPath), error } = this.#finished.get(asset)?.outcome ?? {};
      return { asset, record, error };
    });
  }

  /** A shard leaves whole jobs alone, since the other shards are still changing their assets. */
  async #finishJobs(): Promise<void> {
    const { shard, onProgress } = this.settings;
    const touched = new Set(this.assets.map(({ job }) => job));
    const jobs = this.plan.jobs.filter(({ name }) => touched.has(name));
    if (shard) {
      if (jobs.some(({ budget }) => budget !== undefined) || allJobAssets(this.plan).length > 0)
        onProgress?.({ type: 'notice', message: SHARD_NOTICE });
      return;
    }
    for (const job of jobs) {
      const update = (asset: Asset): Promise<Outcome> => this.#updateJobOutput(asset);
      const report = await finishJob(job, this.#standingsIn(job), this.plan.index.folders, update);
      if (report) this.#jobs.push(report);
    }
  }

  async #prune(): Promise<string[]> {
    const { prune: origin, onProgress } = this.settings;
    if (origin === undefined) return [];
    const { applyPruning, findPrunings } = await import('./store/prune.ts');
    const prunings = await findPrunings(this.plan, origin, [...this.#siblings.values()].flat());
    for (const pruning of prunings) {
      writingIn(this.#out, () => applyPruning(this.#out, pruning, this.session.temporary));
      for (const { message } of pruning.warnings) onProgress?.({ type: 'notice', message });
    }
    return prunings.flatMap(({ removals }) => removals);
  }

  #save(pruned: string[]): Report {
    const { start, trace, force = false, onProgress } = this.settings;
    const covered = this.#covered;
    const assets = covered.flatMap((asset) => this.#finished.get(asset)?.report ?? []);
    const unfinished = covered.length - assets.length;
    const report: Report = {
      version: 1,
      adapter: this.#adapter,
      ms: Math.round(now() - start),
      assets,
      jobs: this.#jobs,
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
  const notify = (message: string): void => settings.onProgress?.({ type: 'notice', message });
  using session = await openSession(plan.index.folders, notify, settings.shard, settings.signal);
  return await new Build(plan, assets, session, settings).run();
}
