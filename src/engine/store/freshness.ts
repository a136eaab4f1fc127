import { resolve } from 'node:path';
import {
  type Asset,
  type AssetRecord,
  type Dependencies,
  type FileVersion,
  STATS_STEP,
  type Step,
  type StepRecord,
} from '../task/task.ts';
import { holdsVersion } from './content.ts';
import type { DiskIndex } from './disk-index.ts';
import { describeChange } from './queries.ts';
import { settledStampOf, stampOf, statOf } from './stamps.ts';

export interface Verdict {
  /** Why each out-of-date step must be built, by output. */
  stale: Map<string, string>;
  /** The record is worth saving: it has new stamps for files that were only touched, or a new origin. */
  restamped: boolean;
}

export function changedAnswer(index: DiskIndex, { queries }: Dependencies): string | undefined {
  for (const { query, answer } of queries) {
    const current = index.answer(query);
    if (JSON.stringify(current) !== JSON.stringify(answer)) return describeChange(query, answer, current);
  }
  return undefined;
}

/** Compares assets' records with the disk, as it is when the run starts. */
export class FreshnessCheck {
  /** By input: many steps and assets read the same ones. */
  readonly #inputs = new Map<string, { hash: string; change?: string; stamp: string | null }>();

  constructor(
    private readonly index: DiskIndex,
    private readonly signal?: AbortSignal,
  ) {}

  async judge(asset: Asset, record: AssetRecord | undefined, force = false): Promise<Verdict> {
    const verdict: Verdict = { stale: new Map(), restamped: false };
    for (const step of asset.steps) {
      const recorded = record?.steps[step.output];
      const reason = force ? 'forced' : recorded ? await this.#reason(asset, step, recorded, verdict) : 'not built yet';
      if (reason) verdict.stale.set(step.output, reason);
      else if (recorded && recorded.origin !== asset.origin) {
        recorded.origin = asset.origin;
        verdict.restamped = true;
      }
    }
    return verdict;
  }

  async #reason(asset: Asset, step: Step, recorded: StepRecord, verdict: Verdict): Promise<string | undefined> {
    if (recorded.settings !== step.settings) return 'its options changed';
    if ((recorded.guidSeed ?? asset.guidSeed) !== asset.guidSeed) return 'the namespace changed';
    if (recorded.code !== step.code) return 'the code that makes it changed';
    const { base, out } = this.index.folders;
    for (const file of recorded.dependencies.files) {
      let known = this.#inputs.get(file.path);
      if (known?.hash !== file.hash) {
        known = { hash: file.hash, ...(await this.#compare(resolve(base, file.path), file, 'changed')) };
        this.#inputs.set(file.path, known);
      }
      if (known.change) return known.change;
      verdict.restamped ||= file.stamp !== known.stamp;
      file.stamp = known.stamp;
    }
    for (const file of recorded.outputs) {
      const path = `${out}/${file.path}`;
      const stats = statOf(path);
      if (stats && stampOf(stats) === file.stamp) continue;
      const { change, stamp } = await this.#compare(path, file, file.editable ? 'was edited' : 'was altered');
      if (change) return change;
      verdict.restamped ||= file.stamp !== stamp;
      file.stamp = stamp;
    }
    // A file that has just been found unchanged is still a file.
    const isAnswered = ({ query, answer }: Dependencies['queries'][number]): boolean =>
      query.ask === 'typeOf' &&
      answer === 'file' &&
      this.#inputs.has(query.path) &&
      !this.#inputs.get(query.path)?.change;
    const { files, queries } = recorded.dependencies;
    return changedAnswer(this.index, { files, queries: queries.filter((asked) => !isAnswered(asked)) });
  }

  async #compare(path: string, version: FileVersion, verb: string): Promise<{ change?: string; stamp: string | null }> {
    const stats = statOf(path);
    if (!stats) return { change: `${version.path} is missing`, stamp: null };
    if (stampOf(stats) === version.stamp) return { stamp: version.stamp };
    const stamp = settledStampOf(stats);
    return (await holdsVersion(path, stats, version, this.signal))
      ? { stamp }
      : { change: `${version.path} ${verb}`, stamp };
  }
}

/** Stale figures alone are refreshed quietly: the asset counts as built only if one of its outputs is. */
export const buildsOutputs = (asset: Asset, stale: string[]): boolean =>
  asset.steps.length === 1 || stale.some((output) => output !== STATS_STEP);
