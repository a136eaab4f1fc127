import { Piscina } from 'piscina';
import { distFile } from '../core/dist.ts';
import type { TaskResult } from './task/task.ts';
import type { WorkerMessage } from './worker.ts';

const HEAP_MEGABYTES = { least: 256, most: 4096 };

/** Where the pool's tasks run. An abort ends a task at once; a death rejects it. */
export interface Threads {
  run(message: WorkerMessage, signal: AbortSignal): Promise<TaskResult>;
  close(): Promise<void>;
}

export function startThreads(count: number, memoryBudget: number): Threads {
  const heap = Math.min(Math.max(memoryBudget / 2 ** 20, HEAP_MEGABYTES.least), HEAP_MEGABYTES.most);
  const piscina = new Piscina<WorkerMessage, TaskResult>({
    filename: distFile('worker.cjs'),
    name: 'work',
    minThreads: 0,
    maxThreads: count,
    idleTimeout: Infinity,
    // The caller's own flags, such as --input-type or --test, do not suit a worker.
    execArgv: [],
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: heap },
  });
  // A thread that dies while idle has harmed no asset, and Piscina replaces it.
  piscina.on('error', () => {});
  return {
    run: (message, signal) => piscina.run(message, { signal, transferList: message.gpuPort ? [message.gpuPort] : [] }),
    close: () => piscina.destroy(),
  };
}
