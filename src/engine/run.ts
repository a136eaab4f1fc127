import { resolve } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../report/report.ts';
import { type BuildOptions, type BuildSettings, build } from './build.ts';
import { readManifest } from './manifest/manifest.ts';
import type { Plan } from './plan/plan.ts';
import { planManifest } from './plan/plan-manifest.ts';
import { type Shard, selectAssets } from './plan/select.ts';
import { type Asset, now } from './task/task.ts';

export interface RunOptions extends BuildOptions {
  /** The output folder, in place of the manifest's. */
  out?: string;
  /** Globs for the inputs or jobs to build. */
  only?: string[];
  shard?: Shard;
  /** Delete the outputs that the manifest no longer asks for. It is ignored with `only` or `shard`. */
  prune?: boolean;
}

export interface PreparedRun {
  plan: Plan;
  assets: Asset[];
  settings: BuildSettings;
}

/** Reads, checks and expands a manifest. Nothing is written. */
export async function prepareRun(manifestPath: string, options: RunOptions): Promise<PreparedRun> {
  const start = now();
  const { out, only = [], shard, prune } = options;
  if (shard && !(shard.index >= 1 && shard.index <= shard.count)) {
    throw new UsageError(`There is no shard ${shard.index}/${shard.count}. Shards count from 1.`);
  }
  const manifest = readManifest(manifestPath);
  const plan = await planManifest(manifest, { base: manifest.base, out: resolve(out ?? manifest.out) });
  const isFiltered = only.length > 0 || shard !== undefined;
  if (prune && isFiltered) {
    options.onProgress?.({ type: 'notice', message: 'Nothing is pruned in a run with --only or --shard.' });
  }
  return {
    plan,
    assets: await selectAssets(plan.assets, only, shard),
    settings: { ...options, start, prune: prune && !isFiltered ? manifest.fileName : undefined },
  };
}

/**
 * Builds what is out of date in a manifest. A failed asset is in the report; the call rejects only for
 * a wrong manifest (`UsageError`), a locked or unwritable output folder (`AssetError`), or an abort.
 */
export async function run(manifestPath: string, options: RunOptions = {}): Promise<Report> {
  const { plan, assets, settings } = await prepareRun(manifestPath, options);
  return build(plan, assets, settings);
}
