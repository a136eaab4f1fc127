import { mkdtempSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Report } from '../../core/report.ts';
import { build } from '../../engine/build.ts';
import { prepareRun } from '../../engine/prepare-run.ts';
import { discard } from '../../engine/store/commit.ts';
import { type Baseline, type ComparedResult, measureAgainst } from './baseline.ts';
import { measure } from './measure.ts';
import { addStageTimes, noStageTimes, type StageTimes } from './stages.ts';

const SLOWEST_SHOWN = 10;
const MEMORY_SAMPLE_MS = 5;
/** A run shorter than this is repeated, for a margin of error. */
const REPEAT_BELOW_MS = 3000;

export interface Profile {
  /** Milliseconds in each stage with one worker, summed over the assets. */
  stages: StageTimes;
  slowest: { job: string; input: string; ms: number }[];
  /** `peakBytes` is the resident memory of this process, without the GPU worker's. */
  scaling: { workers: number; ms: number; speedUp: number; peakBytes: number }[];
  failures: string[];
}

export interface ProfileOptions {
  /** Globs for the assets to profile. */
  only: string[];
  baseline: Baseline | undefined;
  signal: AbortSignal;
  onStep(message: string): void;
}

/** 1, 2, 4 and so on, and every core. */
function workerCounts(cores: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(cores)) }, (_, power) => 2 ** power), cores];
}

interface Pass {
  report: Report;
  stages: StageTimes;
  inputBytes: number;
  peakBytes: number;
}

/** One clean build into a folder of its own, so that the user's outputs are left alone. */
async function buildOnce(manifest: string, workers: number, { only, signal }: ProfileOptions): Promise<Pass> {
  const out = mkdtempSync(join(tmpdir(), 'vrkiln-profile-'));
  let peakBytes = 0;
  const sampler = setInterval(() => {
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  }, MEMORY_SAMPLE_MS);
  try {
    const prepared = await prepareRun(manifest, { out, only, workers, signal });
    const stages = noStageTimes();
    const report = await build(prepared, { onResult: (_, { spans }) => addStageTimes(stages, spans) });
    return { report, stages, peakBytes, inputBytes: prepared.assets.reduce((sum, asset) => sum + asset.inputBytes, 0) };
  } finally {
    clearInterval(sampler);
    discard(out);
  }
}

export async function profileManifest(
  manifest: string,
  options: ProfileOptions,
): Promise<{ results: ComparedResult[]; profile: Profile }> {
  const counts = workerCounts(availableParallelism());
  options.onStep('Building once to fill the disk cache');
  const warmUp = await buildOnce(manifest, counts[counts.length - 1], options);
  const [bytes, items] = [warmUp.inputBytes, warmUp.report.assets.length];
  const effort = { time: 0, iterations: warmUp.report.ms < REPEAT_BELOW_MS ? 3 : 1 };

  const results: ComparedResult[] = [];
  const passes: Pass[] = [];
  for (const [position, workers] of counts.entries()) {
    const name = `workers/${workers}`;
    options.onStep(`Timing ${name}`);
    const run = async (): Promise<void> => {
      passes[position] = await buildOnce(manifest, workers, options);
    };
    results.push(await measureAgainst(options.baseline, () => measure(name, { run, bytes, items }, effort)));
  }

  const [{ report, stages }] = passes;
  const slowest = report.assets.toSorted((a, b) => b.ms - a.ms).slice(0, SLOWEST_SHOWN);
  const profile: Profile = {
    stages,
    slowest: slowest.map(({ job, input, ms }) => ({ job, input, ms })),
    scaling: results.map(({ itemsPerSecond }, position) => ({
      workers: counts[position],
      ms: (1000 * items) / itemsPerSecond,
      speedUp: itemsPerSecond / results[0].itemsPerSecond,
      peakBytes: passes[position].peakBytes,
    })),
    failures: report.assets.flatMap(({ error }) => error?.message ?? []),
  };
  return { results, profile };
}
