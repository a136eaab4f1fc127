import { Worker } from 'node:worker_threads';
import { MEGABYTE } from '../core/descriptors.ts';
import { distFile } from '../core/dist.ts';
import { loadXxhash } from '../core/native.ts';
import { loadSharp } from '../formats/image/sharp.ts';
import type { WorkerMessage, WorkerReply } from './worker.ts';

const HEAP_MEGABYTES = { least: 256, most: 4096 };

/** Where one lane's tasks run, one at a time. An abort or a death rejects the task. */
export interface Thread {
  readonly isAlive: boolean;
  run(message: WorkerMessage, signal: AbortSignal): Promise<WorkerReply>;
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

/** Pool libraries cannot end one chosen thread between its tasks, which the memory budget needs. */
export class WorkerThread implements Thread {
  isAlive = true;
  readonly #worker: Worker;
  #task: { resolve(reply: WorkerReply): void; reject(cause: unknown): void } | undefined;

  constructor(memoryBudget: number) {
    const heap = Math.min(Math.max(memoryBudget / MEGABYTE, HEAP_MEGABYTES.least), HEAP_MEGABYTES.most);
    const die = (cause: unknown): void => {
      this.isAlive = false;
      this.#task?.reject(cause);
    };
    // The caller's own flags, such as --input-type or --test, do not suit a worker.
    this.#worker = new Worker(distFile('worker.cjs'), {
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: heap },
    })
      .on('message', (reply: WorkerReply) => this.#task?.resolve(reply))
      .on('error', die)
      .on('exit', (code) => die(new Error(`worker exited with code: ${code}`)));
    // After every lane has started, so that it overlaps their start.
    setImmediate(keepLibrariesLoaded);
  }

  run(message: WorkerMessage, signal: AbortSignal): Promise<WorkerReply> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason));
      this.#task = { resolve, reject };
      this.#worker.postMessage(message, message.gpuPort ? [message.gpuPort] : []);
    });
  }

  end(): Promise<unknown> {
    this.isAlive = false;
    return this.#worker.terminate();
  }
}
