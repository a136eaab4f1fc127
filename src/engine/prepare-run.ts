import { resolve } from 'node:path';
import { now } from '../core/clock.ts';
import { UsageError } from '../core/errors.ts';
import { isWithin, portablePath } from '../core/paths.ts';
import { readManifest } from './manifest/manifest.ts';
import { planManifest } from './plan/plan-manifest.ts';
import { type Shard, selectAssets } from './plan/select.ts';
import type { BuildOptions, BuildSettings, PreparedRun } from './settings.ts';

export interface ManifestOptions extends BuildOptions {
  /** The output folder, in place of the manifest's. */
  out?: string;
  /** Globs for the inputs or jobs to build. */
  only?: string[];
  shard?: Shard;
  /** Delete the outputs that the manifest no longer asks for. It is ignored with `only` or `shard`. */
  prune?: boolean;
  /** Folders whose inputs are gone for good. Any other that has lost all its inputs is taken for offline. */
  forget?: string[];
  /** Nothing outside this folder is read or written. With a queue, each worker maps it to its own root. */
  root?: string;
}

export type RunSettings = ManifestOptions & Pick<BuildSettings, 'openRunner'>;

/** Reads, checks and expands a manifest. Nothing is written. */
export async function planRun(manifestPath: string, options: RunSettings): Promise<PreparedRun> {
  const start = now();
  const { out, only = [], shard, prune, root, allow = [] } = options;
  if (shard && !(shard.index >= 1 && shard.index <= shard.count)) {
    throw new UsageError(`There is no shard ${shard.index}/${shard.count}. Shards count from 1.`);
  }
  const manifest = readManifest(manifestPath);
  const folders = {
    base: manifest.base,
    out: resolve(out ?? manifest.out),
    root: root && resolve(root),
    usualOut: out && portablePath(manifest.base, manifest.out),
    allow: [...manifest.allow, ...allow].map((folder) => portablePath(manifest.base, resolve(folder)) || '.'),
  };
  for (const folder of [folders.base, folders.out]) {
    if (folders.root && !isWithin(folders.root, folder)) throw new UsageError(`${folder} is not below --root ${root}.`);
  }
  const plan = planManifest(manifest, folders);
  const isFiltered = only.length > 0 || shard !== undefined;
  if (prune && isFiltered) plan.notices.push('Nothing is pruned in a run with --only or --shard.');
  return {
    plan,
    assets: await selectAssets(plan.assets, only, shard),
    settings: { ...options, start, prune: prune && !isFiltered },
  };
}

/** The same for a run that is meant to build, so that a refusal is shown on the page of its earlier runs. */
export async function prepareRun(manifestPath: string, options: RunSettings): Promise<PreparedRun> {
  try {
    return await planRun(manifestPath, options);
  } catch (error) {
    if (error instanceof UsageError)
      await (await import('./refusal.ts')).noteRefusal(manifestPath, options, error.message);
    throw error;
  }
}
