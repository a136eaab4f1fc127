import { loadXxhash } from '../core/native.ts';
import { isLongBatch, tuneForLongBatch } from './long-batch.ts';
import { estimateMemory, streams } from './memory.ts';
import { Pool } from './pool.ts';
import type { BuildSettings } from './settings.ts';
import type { Runner, Task } from './task/task.ts';

/** Above this, one step of the work can outlast the wait for Ctrl-C, and a thread's start no longer shows. */
const MOST_BYTES_ON_MAIN_THREAD = 2 ** 29;

/**
 * A lone capture is streamed in pieces, off the heap, so signals and the timeout still get through, and
 * there is no other asset to shield from it.
 */
function needsNoThread(tasks: Task[], { ownsProcess = false, workers, memory, timeout }: BuildSettings): boolean {
  return (
    ownsProcess &&
    (workers ?? memory ?? timeout) === undefined &&
    tasks.length === 1 &&
    streams(tasks[0]) &&
    estimateMemory(tasks[0]) < MOST_BYTES_ON_MAIN_THREAD
  );
}

/** Chooses where a run's tasks are to run. */
export async function runnerFor(tasks: Task[], settings: BuildSettings): Promise<Runner> {
  if (settings.openRunner) return settings.openRunner(tasks[0]);
  // Windows often lacks what it needs, and that is better said once than for every asset.
  if (process.platform === 'win32') loadXxhash();
  if (settings.ownsProcess && isLongBatch(tasks)) await tuneForLongBatch();
  return new Pool(settings, needsNoThread(tasks, settings));
}
