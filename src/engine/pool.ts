import { availableParallelism } from 'node:os';
import { now } from '../core/clock.ts';
import { codeOf, type Diagnostic, messageOf, UsageError } from '../core/errors.ts';
import type { GpuHost } from '../render/gpu/host.ts';
import { wantsGpu } from './catalog.ts';
import { defaultMemoryBudget, estimateMemory } from './memory.ts';
import { OUT_OF_MEMORY } from './task/diagnose.ts';
import { failedResult, type Runner, staleSteps, type Task, type TaskResult } from './task/task.ts';
import type { Threads } from './threads.ts';

export interface PoolOptions {
  /** Worker threads; one for each core by default. */
  workers?: number;
  /** Bytes that running assets may need together. One asset always runs, however large. */
  memory?: number;
  /** Seconds that one asset may take. */
  timeout?: number;
}

const DEFAULT_TIMEOUT_SECONDS = 1800;
const MAX_TIMER_MS = 2 ** 31 - 1;
/** How far past a task that does not fit in memory the pool looks for one that does. */
const LOOK_AHEAD = 64;

export interface TaskLimits {
  /** In place of the pool's own. */
  timeout?: number;
  /** Nothing runs beside it, and nothing overtakes it. */
  alone?: boolean;
  /** Called when its turn has come. The task starts when this settles. */
  beforeStart?(): Promise<unknown>;
}

interface Waiting extends TaskLimits {
  task: Task;
  bytes: number;
  settle(result: TaskResult | null): void;
}

function causeOfDeath(error: unknown, timeout: number): Diagnostic {
  if (codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return OUT_OF_MEMORY;
  return error === 'timeout'
    ? { code: 'timeout', message: `It timed out after ${timeout} s. Raise --timeout if it needs longer.` }
    : { code: 'worker-died', message: `Its worker died (${messageOf(error)}). Please report it with this file.` };
}

/**
 * This machine's Piscina threads and its GPU worker, both started on first need. A task goes to Piscina
 * only when a thread is free, since Piscina's own queue knows nothing of memory and its clock would
 * count waiting as hanging.
 */
export class Pool implements Runner {
  readonly workers: number;
  readonly #budget: number;
  readonly #timeout: number;
  readonly #waiting = new Set<Waiting>();
  /** By lane, as traces show them. */
  readonly #running = new Map<number, AbortController>();
  #bytesInUse = 0;
  #threads: Promise<Threads> | undefined;
  #gpu: Promise<GpuHost> | undefined;

  constructor(
    { workers, memory, timeout }: PoolOptions = {},
    private readonly onThisThread = false,
  ) {
    this.workers = workers ?? availableParallelism();
    if (!(this.workers >= 1)) throw new UsageError(`There must be at least 1 worker, not ${workers}.`);
    this.#budget = memory ?? defaultMemoryBudget();
    this.#timeout = timeout ?? DEFAULT_TIMEOUT_SECONDS;
  }

  get isBusy(): boolean {
    return this.#running.size + this.#waiting.size > 0;
  }

  run(task: Task, limits: TaskLimits = {}): Promise<TaskResult | null> {
    return new Promise((settle) => {
      this.#waiting.add({ ...limits, task, bytes: limits.alone ? this.#budget : estimateMemory(task), settle });
      this.#admit();
    });
  }

  stop({ running }: { running: boolean }): void {
    for (const { settle } of this.#waiting) settle(null);
    this.#waiting.clear();
    if (running) for (const controller of this.#running.values()) controller.abort('stopped');
  }

  async close(): Promise<void> {
    this.stop({ running: true });
    await Promise.all([this.#threads?.then((threads) => threads.close()), this.#gpu?.then((gpu) => gpu.close())]);
  }

  #admit(): void {
    let passedOver = 0;
    for (const waiting of this.#waiting) {
      if (this.#running.size >= this.workers || passedOver > LOOK_AHEAD) return;
      if (this.#running.size === 0 || this.#bytesInUse + waiting.bytes <= this.#budget) void this.#start(waiting);
      else if (waiting.alone) return;
      else passedOver++;
    }
  }

  async #start(waiting: Waiting): Promise<void> {
    let lane = 1;
    while (this.#running.has(lane)) lane++;
    const controller = new AbortController();
    this.#waiting.delete(waiting);
    this.#running.set(lane, controller);
    this.#bytesInUse += waiting.bytes;
    const result = await this.#execute(waiting, `worker ${lane}`, controller);
    this.#running.delete(lane);
    this.#bytesInUse -= waiting.bytes;
    // The caller hears first, so that it can stop the pool before another task starts.
    waiting.settle(result);
    if (result?.error) setImmediate(() => this.#admit());
    else this.#admit();
  }

  async #execute(
    { task, timeout = this.#timeout, beforeStart }: Waiting,
    lane: string,
    controller: AbortController,
  ): Promise<TaskResult | null> {
    await beforeStart?.();
    const start = now();
    // Waiting behind another asset's render is no fault of this one.
    let isQueuedForGpu = false;
    const timer = setTimeout(
      () => isQueuedForGpu || controller.abort('timeout'),
      Math.min(timeout * 1000, MAX_TIMER_MS),
    );
    const onQueued = (isQueued: boolean): void => {
      isQueuedForGpu = isQueued;
      if (!isQueued) timer.refresh();
    };
    try {
      const gpu = staleSteps(task).some(wantsGpu) ? await this.#startGpu() : undefined;
      const threads = await this.#startThreads();
      // The main thread must stay free to hear a signal. Cores beyond `workers` may be another process's.
      const hasSpareCore = this.onThisThread || this.#running.size < Math.min(this.workers, availableParallelism());
      const message = { task, gpuPort: gpu?.connect(onQueued) ?? null, hasSpareCore };
      const result = await threads.run(message, controller.signal);
      return { ...result, lane, adapter: gpu?.adapter ?? null };
    } catch (error) {
      const { reason } = controller.signal;
      return reason === 'stopped' ? null : failedResult(causeOfDeath(reason ?? error, timeout), start, lane);
    } finally {
      clearTimeout(timer);
    }
  }

  #startThreads(): Promise<Threads> {
    this.#threads ??= this.onThisThread
      ? import('./this-thread.ts').then(({ thisThread }) => thisThread)
      : import('./threads.ts').then(({ startThreads }) => startThreads(this.workers, this.#budget));
    return this.#threads;
  }

  #startGpu(): Promise<GpuHost> {
    this.#gpu ??= import('../render/gpu/host.ts').then(({ GpuHost }) => {
      const gpu = new GpuHost();
      gpu.start();
      return gpu;
    });
    return this.#gpu;
  }
}
