import { join } from 'node:path';
import type { Diagnostic } from '../core/errors.ts';
import { fold } from '../core/paths.ts';
import type { Outcome } from './asset-report.ts';
import { jobAssetsOf } from './job/job-assets.ts';
import type { Journal } from './journal.ts';
import { weighInput } from './plan/assets.ts';
import { memberSeed } from './plan/members.ts';
import { inputsInsideOut, type Plan } from './plan/plan.ts';
import type { Session } from './session.ts';
import { applyCommit } from './store/commit.ts';
import { type Handover, handOver, moveAsset } from './store/hand-over.ts';
import { keepSeed, originsOf } from './store/ownership.ts';
import { writeRecord } from './store/records.ts';
import { discardTask } from './store/remove.ts';
import { SharedFiles } from './store/shared-files.ts';
import { diagnose, writingIn } from './task/diagnose.ts';
import { freeInfix } from './task/member-names.ts';
import type { Asset, AssetRecord, Member, Task, TaskResult } from './task/task.ts';

function errorOf(change: () => void): Diagnostic | undefined {
  try {
    change();
    return undefined;
  } catch (error) {
    return diagnose(error);
  }
}

/** Makes one run's changes to assets in `out`. A change that fails is that asset's error. */
export class Committer {
  readonly #shared: SharedFiles;
  #inputsInTheWay: Map<string, string[]> | undefined;
  #taskCount = 0;

  constructor(
    private readonly plan: Plan,
    private readonly session: Session,
    private readonly journal: Journal,
    private readonly force = false,
  ) {
    this.#shared = new SharedFiles(plan.index.folders, session.temporary, (message) => journal.notify(message));
  }

  taskFor(asset: Asset, stale: string[]): Task {
    const { runId, staging } = this.session;
    this.#inputsInTheWay ??= inputsInsideOut(this.plan);
    if (!asset.rows) asset.inputBytes = weighInput(asset, this.plan.index);
    return {
      runId,
      folders: this.plan.index.folders,
      asset,
      stale,
      staging: `${staging}/${runId}-${this.#taskCount++}`,
      force: this.force,
      inputsInTheWay: this.#inputsInTheWay.get(fold(asset.assetPath)) ?? [],
      members: this.journal.membersOf(asset),
    };
  }

  commit({ staging }: Task, result: TaskResult): Pick<Outcome, 'record' | 'warnings' | 'error'> {
    const { commit, error, warnings } = result;
    const { out } = this.plan.index.folders;
    const folder = join(out, result.staging ?? staging);
    const failure = errorOf(() => {
      if (!commit) return;
      for (const file of commit.shared ?? []) this.#shared.place(file);
      applyCommit(out, folder, commit);
      this.journal.holdings.set(commit.assetPath, commit.record);
    });
    discardTask(folder);
    return commit && !failure ? { error, warnings, record: commit.record } : { error: failure ?? error };
  }

  /** Moves an asset's outputs after its input. */
  follow(asset: Asset, handover: Handover): Diagnostic | undefined {
    return errorOf(() => {
      this.#followJob(asset);
      handOver(this.plan.index.folders, this.journal.holdings, asset.assetPath, handover, this.session.temporary);
      this.journal.failures.clear(asset.assetPath);
      asset.assetPath = handover.to;
    });
  }

  /**
   * The input's own name goes to the first of `listed`, since the member that had it has left. Each of the two
   * takes its files and GUIDs along.
   */
  promote(asset: Asset, listed: Member[]): { members: Member[]; error?: Diagnostic } {
    const { holdings } = this.journal;
    const { assetPath } = asset;
    const [first, ...others] = listed;
    const members = [{ ...first, infix: '' }, ...others];
    const move = (from: string, to: string, record: AssetRecord): void =>
      moveAsset(this.plan.index.folders, holdings, from, { to, record }, this.session.temporary);
    const error = errorOf(() => {
      const [left, heir] = [assetPath, assetPath + first.infix].map((name) => holdings.get(name));
      const isTaken = (infix: string): boolean =>
        listed.some((member) => fold(member.infix) === infix) || holdings.get(assetPath + infix) !== undefined;
      if (left) move(assetPath, assetPath + freeInfix(left.member ?? '', isTaken), { ...left, members: undefined });
      asset.guidSeed = memberSeed(asset, first);
      if (!heir) return;
      move(assetPath + first.infix, assetPath, { ...heir, members });
      keepSeed(asset, heir);
    });
    return { members, error };
  }

  /** When a job is renamed, its own outputs go with the first of its assets. */
  #followJob(asset: Asset): void {
    const { holdings } = this.journal;
    const before = holdings.get(asset.assetPath)?.job ?? asset.job;
    const job = this.plan.jobs.find(({ name }) => name === asset.job);
    if (!job || this.plan.jobs.some(({ name }) => name === before)) return;
    for (const { assetPath: to } of jobAssetsOf(job, [asset])) {
      const from = before + to.slice(job.name.length);
      const record = holdings.get(from);
      if (!record || holdings.get(to) || !originsOf(record).includes(asset.origin)) continue;
      const handover = { to, record: { ...record, job: job.name } };
      handOver(this.plan.index.folders, holdings, from, handover, this.session.temporary);
    }
  }

  /** Brings back the shared files of an asset, if they have gone since it was built. */
  restoreShared({ steps }: Asset, record: AssetRecord): Diagnostic | undefined {
    return errorOf(() => {
      for (const { output } of steps) for (const name of record.steps[output]?.shared ?? []) this.#shared.restore(name);
    });
  }

  /** Deletes what the manifest made and is not among `wanted`. A failure here is the run's, and is thrown. */
  async prune(wanted: Asset[], forget: string[] | undefined): Promise<void> {
    const { plan, journal } = this;
    const { applyPruning, findPrunings } = await import('./store/prune.ts');
    const { holdings } = journal;
    const failures = new Map([...journal.failures.all].filter(([, { origin }]) => origin === plan.origin));
    for (const pruning of await findPrunings({ plan, holdings, wanted, forget, failures })) {
      writingIn(holdings.out, () => applyPruning(holdings, pruning, this.session.temporary));
      for (const { message } of pruning.warnings) journal.notify(message);
      journal.pruned.push(...pruning.removals);
    }
  }

  /** It only saves the next run some reading, so a full disk is no reason to fail. */
  restamp({ assetPath }: Asset, record: AssetRecord): void {
    errorOf(() => writeRecord(this.plan.index.folders.out, assetPath, record, this.session.temporary));
  }
}
