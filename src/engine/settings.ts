import type { AssetReport } from '../core/report.ts';
import type { Plan } from './plan/plan.ts';
import type { Shard } from './plan/select.ts';
import type { PoolOptions } from './pool.ts';
import type { Asset, Runner, Task, TaskResult } from './task/task.ts';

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
  /** Delete what the manifest no longer asks for. */
  prune?: boolean;
  /** Folders whose inputs are gone for good, and not offline. */
  forget?: string[];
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
