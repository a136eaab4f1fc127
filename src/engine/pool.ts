import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { now } from '../core/clock.ts';
import { codeOf, type Diagnostic, messageOf, UsageError } from '../core/errors.ts';
import type { GpuHost } from '../render/gpu/host.ts';
import { mayUseGpu, wantsGpu } from './catalog.ts';
import { defaultMemoryBudget, estimateMemory, isHeavy, standingMemory } from './memory.ts';
import { bytesInUse, bytesOf, openLanes, type Share, takeShare } from './shares.ts';
import { discard } from './store/remove.ts';
import { OUT_OF_MEMORY } from './task/diagnose.ts';
import { failedResult, type Runner, staleSteps, type Task, type TaskResult } from './task/task.ts';
import type { Thread } from './thread.ts';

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
const MOST_LANES = 1024;
/** A task that had to give way had not shown all that it needs, so it is given this much more. */
const HEADROOM = 1.5;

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
 * This machine's Piscina threads and its GPU worker, both started on first need. A task starts when a lane is free and its
 * guessed memory fits. If its headers then show that it does not, it is ended, and waits its turn again.
 */
export class Pool implements Runner {
  readonly workers: number;
  readonly #budget: number;
  readonly #timeout: number;
  readonly #waiting = new Set<Waiting>();
  /** These three are by lane. */
  readonly #running = new Map<number, AbortController>();
  readonly #threads = new Map<number, Thread>();
  readonly #lanes: Int32Array;
  #gpu: Promise<GpuHost> | undefined;
  #usesGpu = false;
  #isStopped = false;

  constructor(
    { workers, memory, timeout }: PoolOptions = {},
    /** Runs every task in place of the pool's own threads. */
    private readonly onlyThread?: Thread,
  ) {
    this.workers = workers ?? availableParallelism();
    if (!(this.workers >= 1)) throw new UsageError(`There must be at least 1 worker, not ${workers}.`);
    this.#lanes = openLanes(Math.min(Math.ceil(this.workers), MOST_LANES));
    this.#budget = memory ?? defaultMemoryBudget();
    this.#timeout = timeout ?? DEFAULT_TIMEOUT_SECONDS;
  }

  get isBusy(): boolean {
    return this.#running.size + this.#waiting.size > 0;
  }

  run(task: Task, limits: TaskLimits = {}): Promise<TaskResult | null> {
    return new Promise((settle) => {
      this.#usesGpu ||= staleSteps(task).some(wantsGpu);
      this.#waiting.add({ ...limits, task, bytes: limits.alone ? this.#budget : estimateMemory(task), settle });
      this.#admit();
    });
  }

  stop({ running }: { running: boolean }): void {
    this.#isStopped = true;
    for (const { settle } of this.#waiting) settle(null);
    this.#waiting.clear();
    if (running) for (const controller of this.#running.values()) controller.abort('stopped');
  }

  async close(): Promise<void> {
    this.stop({ running: true });
    await Promise.all([...[...this.#threads.values()].map((thread) => thread.end()), this.#endGpu()]);
  }

  /** What is left of the budget for tasks. */
  get #room(): number {
    return this.#budget - standingMemory(this.#usesGpu);
  }

  #admit(): void {
    let passedOver = 0;
    for (const waiting of this.#waiting) {
      if (this.#running.size >= this.#lanes.length || passedOver > LOOK_AHEAD) return;
      let lane = 0;
      while (this.#running.has(lane)) lane++;
      const share = { lanes: this.#lanes, lane, budget: this.#room };
      if (this.#running.size === 0 || bytesInUse(this.#lanes) + waiting.bytes <= share.budget)
        void this.#start(waiting, share);
      else if (waiting.alone) return;
      else passedOver++;
    }
  }

  async #start(waiting: Waiting, share: Share): Promise<void> {
    const { lanes, lane } = share;
    const controller = new AbortController();
    this.#waiting.delete(waiting);
    this.#running.set(lane, controller);
    takeShare(share, waiting.bytes);
    const result = await this.#execute(waiting, share, controller);
    const bytes = bytesOf(lanes, lane);
    const isCutShort = result === 'too-large' || controller.signal.aborted;
    // An idle thread keeps what its last task left, and so does the GPU process.
    const mustFree = this.#waiting.size + this.#running.size > 1 && isHeavy(bytes, this.#budget, this.workers);
    if (controller.signal.reason !== 'stopped' && (isCutShort || mustFree)) {
      await Promise.all([this.#threads.get(lane)?.end(), mustFree && this.#running.size === 1 && this.#endGpu()]);
    }
    this.#running.delete(lane);
    takeShare(share, 0);
    if (result === 'too-large') this.#waitAgain(waiting, bytes * HEADROOM);
    // The caller hears first, so that it can stop the pool before another task starts.
    else waiting.settle(result);
    if (result !== 'too-large' && result?.error) setImmediate(() => this.#admit());
    else this.#admit();
  }

  #waitAgain(waiting: Waiting, bytes: number): void {
    discard(join(waiting.task.folders.out, waiting.task.staging));
    if (this.#isStopped) waiting.settle(null);
    else this.#waiting.add({ ...waiting, bytes });
  }

  async #execute(
    { task, timeout = this.#timeout, beforeStart }: Waiting,
    share: Share,
    controller: AbortController,
  ): Promise<TaskResult | 'too-large' | null> {
    await beforeStart?.();
    const [start, lane] = [now(), `worker ${share.lane + 1}`];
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
      const gpu = await this.#gpuFor(task);
      const thread = await this.#threadOf(share.lane);
      // The main thread must stay free to hear a signal. Cores beyond `workers` may be another process's.
      const hasSpareCore =
        this.onlyThread !== undefined || this.#running.size < Math.min(this.workers, availableParallelism());
      const message = {
        task,
        gpuPort: gpu?.connect(onQueued) ?? null,
        hasSpareCore,
        share,
        estimate: estimateMemory(task),
      };
      const result = await thread.run(message, controller.signal);
      return result ? { ...result, lane, adapter: gpu?.adapter ?? null } : 'too-large';
    } catch (error) {
      const { reason } = controller.signal;
      return reason === 'stopped' ? null : failedResult(causeOfDeath(reason ?? error, timeout), start, lane);
    } finally {
      clearTimeout(timer);
    }
  }

  async #threadOf(lane: number): Promise<Thread> {
    if (this.onlyThread) return this.onlyThread;
    const { PiscinaThread } = await import('./thread.ts');
    const known = this.#threads.get(lane);
    if (known?.isAlive) return known;
    this.#running.get(lane)?.signal.throwIfAborted();
    const thread = new PiscinaThread(this.#budget);
    this.#threads.set(lane, thread);
    return thread;
  }

  async #endGpu(): Promise<void> {
    const gpu = this.#gpu;
    this.#gpu = undefined;
    await (await gpu)?.close();
  }

  async #gpuFor(task: Task): Promise<GpuHost | undefined> {
    const steps = staleSteps(task);
    if (!steps.some(mayUseGpu)) return undefined;
    this.#gpu ??= import('../render/gpu/host.ts').then(({ GpuHost }) => new GpuHost());
    const gpu = await this.#gpu;
    if (steps.some(wantsGpu)) gpu.start();
    return gpu;
  }
}
