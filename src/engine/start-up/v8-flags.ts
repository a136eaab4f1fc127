import { isPicture } from '../catalog.ts';
import { streams } from '../memory.ts';
import type { Task } from '../task/task.ts';

// With V8's small starting heap, each model's typed arrays set off a full collection, which throws compiled
// code away too. And the optimiser's threads compete with the workers for cores, so it is told to do less.
const FLAGS = [
  '--initial-old-space-size=128',
  '--min-semi-space-size=8',
  '--max-inlined-bytecode-size-cumulative=200',
  '--no-turbo-loop-peeling',
];
/** V8 complains of a flag that it does not know, and these were checked up to this Node. */
const LAST_CHECKED_NODE = 24;
/** Any flag voids saved bytecode, which slows each worker's start by more than a few assets would gain. */
const LEAST_ASSETS = 12;
const LARGE_INPUT_BYTES = 2 ** 20;

export function isLongBatch(tasks: Task[]): boolean {
  const usesHeap = (task: Task): boolean =>
    !streams(task) && (task.stale.some(isPicture) || task.asset.inputBytes > LARGE_INPUT_BYTES);
  return tasks.filter(usesHeap).length >= LEAST_ASSETS;
}

/** Applies to threads that start later. It changes the whole process, so a library call never does it. */
export async function tuneForLongBatch(): Promise<void> {
  if (Number.parseInt(process.versions.node, 10) > LAST_CHECKED_NODE) return;
  (await import('node:v8')).setFlagsFromString(FLAGS.join(' '));
}
