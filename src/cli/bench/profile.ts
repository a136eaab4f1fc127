import { mkdtempSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { cached } from '../../core/cached.ts';
import { type AssetReport, type Report, titleOf } from '../../core/report.ts';
import { build } from '../../engine/build.ts';
import { weighInput } from '../../engine/plan/assets.ts';
import { Pool } from '../../engine/pool.ts';
import { prepareRun } from '../../engine/prepare-run.ts';
import { discard } from '../../engine/store/remove.ts';
import type { Asset, Runner, TaskResult } from '../../engine/task/task.ts';
import { type Baseline, type ComparedResult, measureAgainst } from './baseline.ts';
import { type Breakdown, breakdownOf, type TimedAsset } from './breakdown.ts';
import { measure } from './measure.ts';

const MEMORY_SAMPLE_MS = 5;
/** A run shorter than this is repeated, for a margin of error. */
const REPEAT_BELOW_MS = 3000;
/** Of each job and extension: enough for the thread, the GPU and V8's optimiser to have started. */
const WARMING_ASSETS = 4;

export interface Profile extends Breakdown {
  /** Whole runs, start-up and all. `peakBytes` is the resident memory of this process, without the GPU worker's. */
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
  /** The assets that did not fail. */
  built: TimedAsset[];
  peakBytes: number;
}

interface PassSettings {
  workers?: number;
  choose?(assets: Asset[]): Asset[];
  runner?: Runner;
}

const keyOf = ({ job, input, member }: Pick<AssetReport, 'job' | 'input' | 'member'>): string =>
  `${job} ${titleOf({ input, member })}`;

/** One clean build into a folder of its own, so that the user's outputs are left alone. */
async function buildOnce(
  manifest: string,
  { only, signal }: ProfileOptions,
  { workers, choose, runner }: PassSettings,
): Promise<Pass> {
  const out = mkdtempSync(join(tmpdir(), 'vrkiln-profile-'));
  let peakBytes = 0;
  const sampler = setInterval(() => {
    peakBytes = Math.max(peakBytes, process.memoryUsage.rss());
  }, MEMORY_SAMPLE_MS);
  try {
    const prepared = await prepareRun(manifest, { out, only, workers, signal });
    const results = new Map<string, Omit<TimedAsset, 'report'>>();
    function onResult({ job, input, member, inputBytes }: Asset, { spans, members }: TaskResult): void {
      results.set(keyOf({ job, input, member: (member ?? members?.[0])?.name }), { spans, inputBytes });
    }
    if (choose) for (const asset of prepared.assets) asset.inputBytes = weighInput(asset, prepared.plan.index);
    const assets = choose?.(prepared.assets) ?? prepared.assets;
    const report = await build({ ...prepared, assets }, { onResult, openRunner: runner && (async () => runner) });
    const built = report.assets.flatMap((asset) => {
      const result = results.get(keyOf(asset));
      return result && !asset.error ? [{ ...result, report: asset }] : [];
    });
    return { report, built, peakBytes };
  } finally {
    clearInterval(sampler);
    discard(out);
  }
}

function smallestOfEachSort(assets: Asset[]): Asset[] {
  const sorts = new Map<string, Asset[]>();
  for (const asset of assets.toSorted((a, b) => a.inputBytes - b.inputBytes))
    cached(sorts, `${asset.job} ${extname(asset.input)}`, () => []).push(asset);
  return [...sorts.values()].flatMap((sort) => sort.slice(0, WARMING_ASSETS));
}

/** Builds on one worker that has already built the like, so that no asset is charged for start-up. */
async function timeWarm(
  manifest: string,
  options: ProfileOptions,
  sound: (assets: Asset[]) => Asset[],
): Promise<Breakdown> {
  const pool = new Pool({ workers: 1 });
  const runner: Runner = { run: (task) => pool.run(task), stop: (how) => pool.stop(how), close: async () => {} };
  try {
    await buildOnce(manifest, options, { runner, choose: (assets) => smallestOfEachSort(sound(assets)) });
    return breakdownOf((await buildOnce(manifest, options, { runner, choose: sound })).built);
  } finally {
    await pool.close();
  }
}

export async function profileManifest(
  manifest: string,
  options: ProfileOptions,
): Promise<{ results: ComparedResult[]; profile: Profile }> {
  const counts = workerCounts(availableParallelism());
  options.onStep('Building once to fill the disk cache');
  const { report, built } = await buildOnce(manifest, options, {});
  const failures = report.assets.flatMap(({ error }) => error?.message ?? []);
  if (built.length === 0) return { results: [], profile: { ...breakdownOf([]), scaling: [], failures } };

  const good = new Set(built.map(({ report: { job, input } }) => keyOf({ job, input })));
  const sound = (assets: Asset[]): Asset[] => assets.filter(({ job, input }) => good.has(keyOf({ job, input })));
  const [bytes, items] = [built.reduce((sum, { inputBytes }) => sum + inputBytes, 0), built.length];
  const effort = { time: 0, iterations: report.ms < REPEAT_BELOW_MS ? 3 : 1 };
  options.onStep('Timing each asset');
  const breakdown = await timeWarm(manifest, options, sound);

  const results: ComparedResult[] = [];
  const peaks: number[] = [];
  for (const [position, workers] of counts.entries()) {
    const name = `workers/${workers}`;
    options.onStep(`Timing ${name}`);
    const run = async (): Promise<void> => {
      peaks[position] = (await buildOnce(manifest, options, { workers, choose: sound })).peakBytes;
    };
    results.push(
      await measureAgainst(options.baseline, () => measure(name, { run, bytes, items, item: 'assets' }, effort)),
    );
  }
  const scaling = results.map(({ itemsPerSecond }, position) => ({
    workers: counts[position],
    ms: (1000 * items) / itemsPerSecond,
    speedUp: itemsPerSecond / results[0].itemsPerSecond,
    peakBytes: peaks[position],
  }));
  return { results, profile: { ...breakdown, scaling, failures } };
}
