import { dirname } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { saveTrace, type TracedAsset } from '../ui/report/trace.ts';
import type { Outcome } from './asset-report.ts';
import { Committer } from './committer.ts';
import { runnerFor } from './dispatch.ts';
import { allJobAssets } from './job/job-assets.ts';
import { Journal } from './journal.ts';
import { siblingsOf, withKnownSiblings } from './plan/members.ts';
import type { Plan } from './plan/plan.ts';
import type { Session } from './session.ts';
import type { BuildSettings } from './settings.ts';
import { buildsOutputs, FreshnessCheck } from './store/freshness.ts';
import { type Survey, survey } from './survey.ts';
import { writingIn } from './task/diagnose.ts';
import type { Asset, Member, Runner, Task, TaskResult } from './task/task.ts';
import { excuseShard, finishJobs } from './whole-jobs.ts';

/** Checking is synchronous, so it pauses this often to let signals and the lock's heartbeat through. */
const ASSETS_BETWEEN_PAUSES = 256;

/** One pass over the chosen assets: check each, build the stale ones, and report. */
export class Pass {
  /** The further members of inputs that hold several, by the first. */
  readonly #siblings = new Map<Asset, Asset[]>();
  readonly #traced: TracedAsset[] = [];
  readonly #freshness: FreshnessCheck;
  readonly #journal: Journal;
  readonly #committer: Committer;
  #survey: Survey = { handovers: new Map(), offline: new Map(), gone: [] };
  #runner: Runner | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly assets: Asset[],
    session: Session,
    private readonly settings: BuildSettings,
  ) {
    this.#freshness = new FreshnessCheck(plan.index, settings.signal);
    this.#journal = new Journal(plan, session, settings);
    this.#committer = new Committer(plan, session, this.#journal, settings.force);
  }

  /** The report is saved while the workers still live, since ending a thread can take the process with it. */
  async run(): Promise<Report> {
    const { signal } = this.settings;
    try {
      await this.#work().catch((error) => {
        // A queue that broke down must not leave the last run's report standing as this one's.
        this.#save(this.#stop ?? messageOf(error));
        signal?.throwIfAborted();
        throw error;
      });
      const report = this.#save(this.#stop);
      signal?.throwIfAborted();
      return report;
    } finally {
      await this.#runner?.close();
    }
  }

  /** Why the run is to go no further, if it is not. */
  get #stop(): string | undefined {
    if (this.settings.signal?.aborted) return 'It was interrupted.';
    return this.settings.failFast && this.#journal.hasFailure ? 'An asset failed under --fail-fast.' : undefined;
  }

  get #covered(): Asset[] {
    return this.assets.flatMap((asset) => [asset, ...(this.#siblings.get(asset) ?? [])]);
  }

  async #work(): Promise<void> {
    this.#survey = await survey(this.plan, this.#journal.holdings, this.settings);
    for (const message of this.plan.notices) this.#journal.notify(message);
    const tasks = await this.#findWork(this.assets);
    const bytes = tasks.reduce((sum, { asset }) => sum + asset.inputBytes, 0);
    this.settings.onProgress?.({ type: 'planned', assets: this.#covered.length, toBuild: tasks.length, bytes });
    if (tasks.length > 0 && !this.#stop) await this.#runTasks(tasks);
    if (!this.#stop) await this.#tidy();
  }

  #finish(asset: Asset, outcome: Outcome, bytes = 0): void {
    const error = outcome.error ?? (outcome.record && this.#committer.restoreShared(asset, outcome.record));
    this.#journal.finish(asset, error ? { ...outcome, status: 'failed', error } : outcome, bytes, this.#survey.gone);
  }

  async #findWork(assets: Asset[]): Promise<Task[]> {
    const { force, signal } = this.settings;
    const tasks: Task[] = [];
    for (const [position, asset] of assets.entries()) {
      if (position % ASSETS_BETWEEN_PAUSES === ASSETS_BETWEEN_PAUSES - 1) await breathe();
      if (signal?.aborted) break;
      const handover = this.#survey.handovers.get(asset);
      const error = this.plan.refused.get(asset) ?? (handover && this.#committer.follow(asset, handover));
      if (error) {
        this.#finish(asset, { status: 'failed', error });
        continue;
      }
      const record = this.#journal.holdings.get(asset.assetPath);
      const { stale, restamped } = await this.#freshness.judge(asset, record, force);
      if (record && stale.size === 0) {
        if (restamped) this.#committer.restamp(asset, record);
        this.#finish(asset, { status: 'cached', record });
        if (record.members) tasks.push(...(await this.#findSiblingsWork(asset, record.members)));
      } else tasks.push(this.#committer.taskFor(asset, [...stale.keys()]));
    }
    // The largest go first, so that none is left running alone at the end.
    return tasks.sort((a, b) => b.asset.inputBytes - a.asset.inputBytes);
  }

  #findSiblingsWork(first: Asset, members: Member[]): Promise<Task[]> {
    const siblings = siblingsOf(first, members, this.#journal.holdings);
    this.#siblings.set(first, siblings);
    return this.#findWork(siblings);
  }

  async #runTasks(tasks: Task[]): Promise<void> {
    const { signal } = this.settings;
    this.#journal.markRunning(this.#covered);
    const runner = await runnerFor(tasks, this.settings);
    this.#runner = runner;
    const interrupt = (): void => runner.stop({ running: true });
    signal?.addEventListener('abort', interrupt);
    const runTask = async (task: Task): Promise<void> => {
      let result = this.#stop ? null : await runner.run(task);
      // The lane gets its next task first, so that it does not stand idle while the disk takes this one's files.
      if (result && !result.error && tasks.length > 1) await breathe();
      if (result?.members?.[0]?.infix) {
        const { members, error } = this.#committer.promote(task.asset, result.members);
        const outputs = task.asset.steps.map(({ output }) => output);
        if (!error) return runTask({ ...this.#committer.taskFor(task.asset, outputs), members });
        result = { ...result, error, members: undefined };
      }
      if (result) this.#settle(task, result);
      if (this.#stop) runner.stop({ running: false });
      else if (result?.members?.length) {
        await Promise.all((await this.#findSiblingsWork(task.asset, result.members)).map(runTask));
      }
    };
    await Promise.all(tasks.map(runTask)).finally(() => signal?.removeEventListener('abort', interrupt));
  }

  #settle(task: Task, result: TaskResult): void {
    const { asset, stale } = task;
    const { error = null, ...committed } = this.#committer.commit(task, result);
    const { lane, start, end, spans, members } = result;
    this.#journal.adapter ??= result.adapter;
    if (this.settings.trace) this.#traced.push({ input: asset.input, lane, start, end, spans, error });
    this.settings.onResult?.(asset, { ...result, error });
    const status = buildsOutputs(asset, stale) ? 'built' : 'cached';
    const member = members?.[0]?.name;
    this.#finish(asset, { ...committed, status, error, member, members, ms: end - start }, asset.inputBytes);
  }

  /** A job's own outputs are made here, from committed files, so a queue's workers have no part in them. */
  async #updateJobOutput(asset: Asset): Promise<Outcome> {
    const record = this.#journal.holdings.get(asset.assetPath);
    const { stale, restamped } = await this.#freshness.judge(asset, record, this.settings.force);
    if (record && restamped && stale.size === 0) this.#committer.restamp(asset, record);
    if (stale.size === 0) return { status: 'cached', record };
    const task = this.#committer.taskFor(asset, [...stale.keys()]);
    const { executeTask } = await import('./task/execute.ts');
    const committed = this.#committer.commit(task, await executeTask(task, null));
    return { ...committed, status: committed.error ? 'failed' : 'built' };
  }

  /** What is left to do once every asset is done: whole jobs, and what the manifest no longer asks for. */
  async #tidy(): Promise<void> {
    const { plan, settings } = this;
    const journal = this.#journal;
    const assets = plan.assets.flatMap((asset) => {
      const siblings = this.#siblings.get(asset);
      return siblings ? [asset, ...siblings] : withKnownSiblings([asset], journal.holdings);
    });
    const touched = new Set(this.assets.map(({ job }) => job));
    const jobs = plan.jobs.filter(({ name }) => touched.has(name));
    if (settings.shard) return excuseShard(plan, jobs, journal);
    journal.keepFailuresOf(assets);
    const offline = [...this.#survey.offline.values()].flat();
    await finishJobs({ plan, journal, jobs, assets, offline, update: (asset) => this.#updateJobOutput(asset) });
    if (settings.prune && !this.#stop) await this.#committer.prune([...assets, ...allJobAssets(plan)], settings.forget);
  }

  #save(stop: string | undefined): Report {
    const { trace, start } = this.settings;
    const report = this.#journal.save(this.#covered, stop);
    if (trace) writingIn(dirname(trace), () => saveTrace(trace, this.#traced, start));
    return report;
  }
}
