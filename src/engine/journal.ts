import { now } from '../core/clock.ts';
import type { AssetReport, JobReport, Report, RunState } from '../core/report.ts';
import { saveReport } from '../ui/report/save.ts';
import { type Outcome, reportAsset } from './asset-report.ts';
import { type Knowledge, knowledgeOf, savePage } from './page.ts';
import type { Plan } from './plan/plan.ts';
import type { Session } from './session.ts';
import type { BuildSettings } from './settings.ts';
import type { Failures } from './store/failures.ts';
import type { Held, Holdings } from './store/holdings.ts';
import { sourceFromOut } from './store/ownership.ts';
import { lastRuns } from './store/runs.ts';
import { writingIn } from './task/diagnose.ts';
import type { Asset, Member } from './task/task.ts';

/** What one run has to tell: to its caller as it goes, and at its end in the report and the page. */
export class Journal {
  readonly finished = new Map<Asset, { outcome: Outcome; report: AssetReport }>();
  readonly holdings: Holdings;
  readonly failures: Failures;
  readonly jobs: JobReport[] = [];
  readonly pruned: string[] = [];
  adapter: string | null = null;
  hasFailure = false;
  readonly #notices: string[] = [];
  readonly #out: string;

  constructor(
    private readonly plan: Plan,
    private readonly session: Session,
    private readonly settings: BuildSettings,
  ) {
    this.#out = plan.index.folders.out;
    ({ holdings: this.holdings, failures: this.failures } = knowledgeOf(this.#out));
  }

  notify(message: string): void {
    this.#notices.push(message);
    this.settings.onProgress?.({ type: 'notice', message });
  }

  /** `gone` holds the records whose inputs have left the manifest. */
  finish(asset: Asset, outcome: Outcome, bytes: number, gone: Held[]): void {
    const { job, input, origin, assetPath } = asset;
    const report = reportAsset(asset, outcome);
    const { member, error } = report;
    this.finished.set(asset, { outcome, report });
    if (!error) this.failures.clear(assetPath);
    else {
      const mayReplace =
        this.failures.all.get(assetPath)?.mayReplace ??
        (this.holdings.get(assetPath)
          ? []
          : gone.filter(({ record }) => record.job === job).map((held) => held.assetPath));
      const source = sourceFromOut(asset, this.plan.index.folders);
      this.failures.set(assetPath, {
        job,
        input,
        member,
        source,
        origin,
        error,
        time: new Date().toISOString(),
        mayReplace,
        members: outcome.members ?? this.membersOf(asset),
      });
      this.hasFailure = true;
    }
    this.settings.onProgress?.({ type: 'asset', asset: report, bytes });
  }

  /** The members of an asset's input as they were last listed, whether or not that build went well. */
  membersOf({ assetPath }: Asset): Member[] | undefined {
    return this.failures.all.get(assetPath)?.members ?? this.holdings.get(assetPath)?.members;
  }

  /** Forgets the manifest's failures but those of these assets. */
  keepFailuresOf(assets: Asset[]): void {
    const { origin } = this.plan;
    if (origin === null || this.failures.all.size === 0) return;
    const kept = new Set(assets.map(({ assetPath }) => assetPath));
    for (const [assetPath, failure] of this.failures.all) {
      if (failure.origin === origin && !kept.has(assetPath)) this.failures.clear(assetPath);
    }
  }

  /** Should the run be killed, the page then says that it never ended. */
  markRunning(covered: Asset[]): void {
    try {
      savePage(this.#state('running'), this.#knowledge(covered), this.session.temporary, false);
    } catch {
      // If the cause lasts, the run's end reports it.
    }
  }

  /** `stop` is why the run ended early, if it did. */
  save(covered: Asset[], stop?: string): Report {
    const { start, force = false } = this.settings;
    const { temporary } = this.session;
    const known = this.#knowledge(covered);
    const report: Report = {
      version: 1,
      adapter: this.adapter,
      time: new Date().toISOString(),
      ms: Math.round(now() - start),
      assets: known.reports.map((entry) => entry.report),
      jobs: this.jobs,
      unfinished: covered.length - known.reports.length,
      pruned: this.pruned,
      notices: this.#notices,
    };
    const { adapter, time, ms, unfinished, pruned } = report;
    const run = {
      ...this.#state(stop ? 'stopped' : 'finished'),
      message: stop,
      adapter,
      ended: time,
      ms,
      unfinished,
      pruned: pruned.length,
    };
    const saved = writingIn(this.#out, () => ({
      'report.json': saveReport(report, this.#out, temporary, force),
      'index.html': savePage(run, known, temporary, force),
    }));
    for (const [name, isSaved] of Object.entries(saved)) {
      if (!isSaved) this.notify(`${name} was not written: the one in ${this.#out} is not vrkiln's.`);
    }
    return report;
  }

  #knowledge(covered: Asset[]): Knowledge {
    const reports = covered.flatMap((asset) => {
      const report = this.finished.get(asset)?.report;
      return report ? { assetPath: asset.assetPath, report } : [];
    });
    return { holdings: this.holdings, failures: this.failures, reports };
  }

  /** A job that this run has not come to keeps its last report. */
  #state(outcome: RunState['outcome']): RunState {
    const { origin: manifest, jobs: planned } = this.plan;
    const { start, shard } = this.settings;
    const earlier = lastRuns(this.#out).find((run) => run.manifest === manifest)?.jobs ?? [];
    const touched = new Set(outcome === 'finished' && !shard ? [...this.finished.keys()].map(({ job }) => job) : []);
    const jobs = planned.flatMap(
      ({ name }) => (touched.has(name) ? this.jobs : earlier).find(({ job }) => job === name) ?? [],
    );
    return { manifest, shard, started: new Date(start).toISOString(), outcome, notices: this.#notices, jobs };
  }
}
