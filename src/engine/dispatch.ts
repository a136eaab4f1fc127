import { loadXxhash } from '../core/native.ts';
import { Pool } from './pool.ts';
import type { BuildSettings } from './settings.ts';
import { needsNoThread, thisThread } from './start-up/main-thread.ts';
import { isLongBatch, tuneForLongBatch } from './start-up/v8-flags.ts';
import type { Runner, Task } from './task/task.ts';

/** Chooses where a run's tasks are to run. */
export async function runnerFor(tasks: Task[], settings: BuildSettings): Promise<Runner> {
  if (settings.openRunner) return settings.openRunner(tasks[0]);
  // Windows often lacks what it needs, and that is better said once than for every asset.
  if (process.platform === 'win32') loadXxhash();
  if (settings.ownsProcess && isLongBatch(tasks)) await tuneForLongBatch();
  return new Pool(settings, needsNoThread(tasks, settings) ? thisThread : undefined);
}
