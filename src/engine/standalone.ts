import { mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { MessagePort } from 'node:worker_threads';
import type { OutputContext } from '../core/context.ts';
import { AssetError, type Diagnostic } from '../core/errors.ts';
import { realPath } from '../core/real-path.ts';
import { renamePatiently } from '../core/rename.ts';
import { DiskIndex } from './store/disk-index.ts';
import { statOf } from './store/stamps.ts';
import { writingIn } from './task/diagnose.ts';
import { type Destination, StagingContext } from './task/output-context.ts';
import { Workspace } from './task/workspace.ts';

export interface StandaloneOptions {
  /** What relative paths start from; the working folder by default. */
  base?: string;
  /** The file that each suffix is written to. Without it, the work only reads. */
  destination?: (suffix: string) => string;
  /** `context.name`, which also seeds GUIDs. */
  name?: string;
  requested?: Record<string, unknown>;
  needs?: string[];
  /** Further folders that the input may name files in. */
  allow?: string[];
  gpuPort?: MessagePort;
}

export interface StandaloneResult<Value> {
  value: Value;
  warnings: Diagnostic[];
  stats: Record<string, unknown>;
}

function refuseToWrite(): never {
  throw new Error('This work was given no destination.');
}

/**
 * Runs loaders and outputs on this thread, outside any run, for the commands that handle one file.
 * No state is kept. Files appear by rename once `work` has succeeded, and never over an input.
 */
export async function standalone<Value>(
  {
    base = process.cwd(),
    destination = refuseToWrite,
    name = 'asset',
    requested = {},
    needs,
    allow,
    gpuPort,
  }: StandaloneOptions,
  work: (context: OutputContext) => Promise<Value>,
): Promise<StandaloneResult<Value>> {
  const workspace = new Workspace({
    index: new DiskIndex({ base, out: join(base, 'out'), allow }),
    results: new Map(),
  });
  const finalPath = (suffix: string): string => resolve(base, destination(suffix));
  const temporaryPath = (suffix: string): string => {
    const path = finalPath(suffix);
    writingIn(dirname(path), () => mkdirSync(dirname(path), { recursive: true }));
    return join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
  };
  const place: Destination = {
    assetPath: name,
    guidSeed: name,
    requested,
    needs,
    gpuPort: gpuPort ?? null,
    finalPath,
    temporaryPath,
  };
  const context = new StagingContext(workspace, place, undefined);
  try {
    const value = await work(context);
    for (const { suffix, file } of context.staged) {
      await file.finish();
      const stats = statOf(finalPath(suffix));
      if (!stats) continue;
      const shown = context.display(finalPath(suffix));
      if (!stats.isFile()) throw new AssetError('not-a-file', `${shown} is not a plain file. Name another output.`);
      const target = realPath(finalPath(suffix));
      if ([...workspace.attempted.files.keys()].some((input) => realPath(resolve(base, input)) === target)) {
        throw new AssetError('overwrites-input', `${shown} is an input. Name another output.`);
      }
    }
    for (const { suffix, file } of context.staged)
      writingIn(dirname(file.path), () => renamePatiently(file.path, finalPath(suffix)));
    return { value, warnings: [...context.footprint.warnings.values()], stats: context.stats };
  } finally {
    await context.closeFiles();
    for (const { file } of context.staged) rmSync(file.path, { force: true });
    await workspace.close();
  }
}
