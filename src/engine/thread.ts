import { Piscina } from 'piscina';
import { MEGABYTE } from '../core/descriptors.ts';
import { distFile } from '../core/dist.ts';
import { loadXxhash } from '../core/native.ts';
import { loadSharp } from '../formats/image/sharp.ts';
import type { TaskResult } from './task/task.ts';
import type { WorkerMessage } from './worker.ts';

const HEAP_MEGABYTES = { least: 256, most: 4096 };

/** Where one lane's tasks run, one at a time. An abort or a death rejects the task. */
export interface Thread {
  readonly isAlive: boolean;
  /** Null if the task has turned out too large to run beside the others. The thread must then be ended. */
  run(message: WorkerMessage, signal: AbortSignal): Promise<TaskResult | null>;
  /** Nothing else stops a task, or gives back WebAssembly's memory. */
  end(): Promise<unknown>;
}

/** Windows unloads a DLL when the last worker that loaded it ends, which crashes (nodejs/node#41107). This thread outlives them. */
function keepLibrariesLoaded(): void {
  for (const load of process.platform === 'win32' ? [loadXxhash, loadSharp] : []) {
    try {
      load();
    } catch {
      // The task that needs it says why.
    }
  }
}

/** Each lane has a Piscina of its own, so that the memory budget can end one chosen thread between its tasks. */
export class PiscinaThread implements Thread {
  isAlive = true;
  readonly #piscina: Piscina<WorkerMessage, TaskResult>;
  #onGiveWay = (): void => {};

  constructor(memoryBudget: number) {
    const heap = Math.min(Math.max(memoryBudget / MEGABYTE, HEAP_MEGABYTES.least), HEAP_MEGABYTES.most);
    this.#piscina = new Piscina({
      filename: distFile('worker.cjs'),
      name: 'work',
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: Infinity,
      // The caller's own flags, such as --input-type or --test, do not suit a worker.
      execArgv: [],
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: heap },
    });
    // A thread that dies while idle has harmed no asset, and Piscina replaces it.
    this.#piscina.on('error', () => {}).on('message', () => this.#onGiveWay());
    // After every lane has started, so that it overlaps their start.
    setImmediate(keepLibrariesLoaded);
  }

  /** An abort leaves the thread to `end`, so that an interrupted run saves its report first. */
  run(message: WorkerMessage, signal: AbortSignal): Promise<TaskResult | null> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      this.#onGiveWay = () => resolve(null);
      this.#piscina.run(message, { transferList: message.gpuPort ? [message.gpuPort] : [] }).then(resolve, reject);
    });
  }

  end(): Promise<unknown> {
    this.isAlive = false;
    return this.#piscina.destroy();
  }
}
