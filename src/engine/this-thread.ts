import type { Thread } from './thread.ts';
import { work } from './worker.ts';

/**
 * Runs a task on the caller's thread, since starting another takes longer than converting a small capture.
 * An abort only abandons the task, so this suits a process that is about to exit.
 */
export const thisThread: Thread = {
  isAlive: true,
  run: (message, signal) =>
    new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      work(message).then(resolve, reject);
    }),
  end: async () => {},
};
