import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Diagnostic } from '../../core/errors.ts';
import { GpuChild } from './child.ts';
import type { JobReply, ProcessMessage } from './protocol.ts';
import { crashRemedy } from './remedies.ts';

const ATTEMPTS = 2;

interface Job {
  port: MessagePort;
  parcel: Uint8Array;
  failures: number;
  /** Set while the job waits behind another task's. */
  onTurn?: () => void;
  onProgress(): void;
}

/**
 * Runs the one GPU process from the main thread, and feeds it one job at a time, so that a crash has one
 * suspect. A task waits for each of its jobs, which bounds the queue by the number of workers.
 */
export class GpuHost {
  #adapter: string | null = null;
  #unavailable: Diagnostic | null = null;
  #child: GpuChild | null = null;
  #state: 'starting' | 'idle' | 'drawing' | 'stopping' = 'starting';
  /** While drawing, the first is the one being drawn. */
  #jobs: Job[] = [];
  readonly #ports = new Set<MessagePort>();

  /** A description of the adapter, once the process has found one. */
  get adapter(): string | null {
    return this.#adapter;
  }

  /** Starts the process ahead of need, so that its start-up overlaps loading. */
  start(): void {
    if (this.#child || this.#unavailable) return;
    const child = new GpuChild((message) => this.#onMessage(message));
    this.#child = child;
    this.#state = 'starting';
    child.ended.then((how) => this.#onEnded(how));
  }

  /**
   * A port for one task. Closing it abandons the task's jobs. `onQueued` hears when the task starts and
   * stops waiting behind another one, which is no fault of its own. It hears `false` again whenever a long job
   * makes progress, so that a clock that it restarts ends only a job that hangs.
   */
  connect(onQueued?: (isQueued: boolean) => void): MessagePort {
    const { port1: port, port2: taskPort } = new MessageChannel();
    this.#ports.add(port);
    port.on('message', (parcel: Uint8Array) => {
      const mustWait = this.#jobs.length > 0;
      if (mustWait) onQueued?.(true);
      const onProgress = (): void => onQueued?.(false);
      this.#jobs.push({ port, parcel, failures: 0, onTurn: mustWait ? onProgress : undefined, onProgress });
      this.#advance();
    });
    port.on('close', () => {
      this.#ports.delete(port);
      // Nothing else can interrupt a driver, and the job may be why its task timed out.
      if (this.#state === 'drawing' && this.#jobs[0].port === port) this.#stop();
      this.#jobs = this.#jobs.filter((job) => job.port !== port);
      this.#advance();
    });
    return taskPort;
  }

  async close(): Promise<void> {
    this.#stop();
    this.#jobs = [];
    for (const port of this.#ports) port.close();
    await this.#child?.ended;
  }

  #stop(): void {
    this.#state = 'stopping';
    this.#child?.kill();
  }

  #advance(): void {
    while (this.#unavailable && this.#jobs.length > 0) this.#finish({ type: 'failed', error: this.#unavailable });
    const [job] = this.#jobs;
    if (!job) return;
    job.onTurn?.();
    job.onTurn = undefined;
    this.start();
    if (this.#state !== 'idle') return;
    this.#state = 'drawing';
    this.#child?.render(job.parcel);
  }

  #finish(reply: JobReply): void {
    const job = this.#jobs.shift();
    job?.onTurn?.();
    // Sending the parcel away frees it at once. Left here, parcels pile up and set off full collections.
    job?.port.postMessage(reply, [job.parcel.buffer as ArrayBuffer]);
  }

  #onMessage(message: ProcessMessage): void {
    if (this.#state === 'stopping' || message.type === 'lost') return;
    if (message.type === 'progress') {
      this.#jobs[0].onProgress();
      return;
    }
    if (message.type === 'piece') {
      this.#jobs[0].port.postMessage(message);
      return;
    }
    this.#state = 'idle';
    if (message.type === 'ready') {
      this.#adapter = message.adapter;
    } else if (message.type === 'unavailable') {
      this.#unavailable = message.error;
      this.#stop();
    } else {
      this.#finish(message);
    }
    this.#advance();
  }

  #onEnded(how: string): void {
    const suspect = this.#state === 'drawing' || this.#state === 'starting' ? this.#jobs[0] : undefined;
    this.#child = null;
    this.#state = 'stopping';
    if (suspect && ++suspect.failures === ATTEMPTS) {
      const message = `The GPU process failed twice on this asset (it ${how}). Try a smaller picture or input. ${crashRemedy()}`;
      this.#finish({ type: 'failed', error: { code: 'gpu-crashed', message } });
    }
    this.#advance();
  }
}
