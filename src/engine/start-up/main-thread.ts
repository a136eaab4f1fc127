// A thread takes about 60 ms to start, which is most of a small capture's conversion and a fifth of a million splats'.

import { estimateMemory, streams } from '../memory.ts';
import type { BuildSettings } from '../settings.ts';
import type { Task } from '../task/task.ts';
import type { Thread } from '../thread.ts';

/** Above this, one step of the work can outlast the wait for Ctrl-C, and a thread's start no longer shows. */
const MOST_BYTES_ON_MAIN_THREAD = 2 ** 29;

/**
 * A lone capture is streamed in pieces, off the heap, so signals and the timeout still get through, and
 * there is no other asset to shield from it.
 */
export function needsNoThread(
  tasks: Task[],
  { ownsProcess = false, workers, memory, timeout }: BuildSettings,
): boolean {
  return (
    ownsProcess &&
    (workers ?? memory ?? timeout) === undefined &&
    tasks.length === 1 &&
    streams(tasks[0]) &&
    estimateMemory(tasks[0]) < MOST_BYTES_ON_MAIN_THREAD
  );
}

/** An abort only abandons the task, so this suits a process that is about to exit. */
export const thisThread: Thread = {
  isAlive: true,
  async run(message, signal) {
    const { work } = await import('../worker.ts');
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      work(message).then(resolve, reject);
    });
  },
  end: async () => {},
};
