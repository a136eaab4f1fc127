import { existsSync, writeFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { now } from '../../core/clock.ts';
import { messageOf } from '../../core/errors.ts';
import { writingIn } from '../task/diagnose.ts';
import { failedResult, type Runner, type Task, type TaskResult } from '../task/task.ts';
import type { RunOptions } from './options.ts';
import { Patience } from './patience.ts';
import {
  type Announcement,
  announce,
  answersKey,
  clearRun,
  openQueue,
  RUNS_KEY,
  type RunQueue,
  readAnnouncements,
} from './protocol.ts';
import { connect } from './redis.ts';

const BATCH = 250;
const IDLE_POLL_MS = 50;
const RECONCILE_MS = 500;
const CLEAR_TIMEOUT_MS = 700;
/** A run that has not announced itself for a day is dead, whichever folder it was for. */
const ABANDONED_MS = 86_400_000;

interface Pending {
  task: Task;
  resolve(result: TaskResult | null): void;
  reject(error: unknown): void;
}

/**
 * Runs tasks on other machines. This list of pending tasks, not Redis, is the truth: it keeps comparing
 * the two and adds back what Redis has lost, so a restart of Redis loses no asset.
 */
export class QueueRunner implements Runner {
  /** By job id. */
  readonly #pending = new Map<string, Pending>();
  readonly #queue: RunQueue;
  readonly #patience: Patience;
  readonly #watchdog: NodeJS.Timeout;
  #unsent: string[] = [];
  #state: 'running' | 'draining' | 'closed' = 'running';

  private constructor(
    private readonly redis: Redis,
    private readonly announcement: Announcement,
    private readonly options: RunOptions,
    host: string,
  ) {
    this.#queue = openQueue(redis, announcement.runId);
    this.#patience = new Patience(host, options.queueWait, (message) =>
      options.onProgress?.({ type: 'notice', message }),
    );
    // Commands wait while Redis is away, so the loop itself cannot be the one to give up.
    this.#watchdog = setInterval(() => {
      const failure = this.#patience.check();
      if (failure) this.#endAll((pending) => pending.reject(failure));
    }, RECONCILE_MS);
    setImmediate(() => this.#loop());
  }

  /** `sample` is any of the run's tasks. */
  static async open(url: URL, sample: Task, options: RunOptions): Promise<QueueRunner> {
    const announcement = announce(sample);
    const { out } = sample.folders;
    writingIn(out, () => writeFileSync(join(out, announcement.marker), ''));
    return new QueueRunner(await connect(url, options.signal), announcement, options, url.host);
  }

  run(task: Task): Promise<TaskResult | null> {
    const id = posix.basename(task.staging);
    this.#unsent.push(id);
    return new Promise((settle, reject) => this.#pending.set(id, { task, resolve: settle, reject }));
  }

  stop({ running }: { running: boolean }): void {
    if (running) this.#endAll((pending) => pending.resolve(null));
    else if (this.#state === 'running') this.#state = 'draining';
  }

  async close(): Promise<void> {
    this.stop({ running: true });
    clearInterval(this.#watchdog);
    // Workers clear it too once the marker is gone, so an interrupted run need not wait for Redis.
    const cleared = clearRun(this.redis, this.announcement.runId).catch(() => {});
    await Promise.race([cleared, sleep(CLEAR_TIMEOUT_MS, undefined, { ref: false })]);
    this.redis.disconnect();
  }

  #endAll(end: (pending: Pending) => void): void {
    this.#state = 'closed';
    for (const pending of this.#pending.values()) end(pending);
    this.#pending.clear();
  }

  async #loop(): Promise<void> {
    let reconciledAt = 0;
    while (this.#state !== 'closed') {
      try {
        if (reconciledAt === 0) await this.#clearDeadRuns();
        if (now() - reconciledAt > RECONCILE_MS || this.#state === 'draining') {
          await this.#reconcile();
          reconciledAt = now();
        }
        const sent = await this.#send();
        const collected = await this.#collect();
        this.#patience.redisAnswered();
        if (sent === 0 && collected < BATCH) await sleep(IDLE_POLL_MS);
      } catch (error) {
        // Redis refuses commands while it loads its data after a restart.
        this.#patience.redisRefused(messageOf(error));
        await sleep(RECONCILE_MS, undefined, { ref: false });
      }
    }
  }

  /** This run holds the lock on `out`, so a run for it whose marker has gone is dead. */
  async #clearDeadRuns(): Promise<void> {
    const { out } = this.announcement.folders;
    for (const { runId, folders, marker, announcedAt } of await readAnnouncements(this.redis)) {
      const isReplaced = folders.out === out && !existsSync(join(out, marker));
      if (isReplaced || Date.now() - announcedAt > ABANDONED_MS) await clearRun(this.redis, runId);
    }
  }

  /** An input that has gone is that asset's failure, and no sign of a worker's missing mount. */
  #sampleInput(): string | undefined {
    for (const { task } of this.#pending.values()) {
      if (existsSync(resolve(task.folders.base, task.asset.input))) return task.asset.input;
    }
    return undefined;
  }

  async #reconcile(): Promise<void> {
    const { runId } = this.announcement;
    if (this.#state === 'closed') return;
    const replies = await this.redis
      .multi()
      .hset(
        RUNS_KEY,
        runId,
        JSON.stringify({ ...this.announcement, sampleInput: this.#sampleInput(), announcedAt: Date.now() }),
      )
      .hgetall(answersKey(runId))
      .del(answersKey(runId))
      .exec();
    const answers = Object.entries((replies?.[1][1] ?? {}) as Record<string, string>);
    this.#patience.workersAnswered(answers.map(([worker, text]) => [worker, JSON.parse(text)]));

    if (this.#state === 'draining') await this.#queue.drain();
    else if (this.#unsent.length > 0) return;
    const held = await this.#queue.getJobCountByTypes('waiting', 'prioritized', 'active', 'completed', 'failed');
    if (this.#state === 'draining' && held === 0) this.stop({ running: true });
    // Adding a job that Redis still has does nothing.
    else if (held < this.#pending.size) this.#unsent = [...this.#pending.keys()];
  }

  async #send(): Promise<number> {
    if (this.#state !== 'running') return 0;
    const jobs = this.#unsent.splice(0, BATCH).flatMap((jobId) => {
      const pending = this.#pending.get(jobId);
      if (!pending) return [];
      const { folders: _, ...task } = pending.task;
      return { name: task.asset.input, data: { task, timeout: this.options.timeout }, opts: { jobId } };
    });
    if (jobs.length > 0) await this.#queue.addBulk(jobs);
    return jobs.length;
  }

  async #collect(): Promise<number> {
    const jobs = (await this.#queue.getJobs(['completed', 'failed'], 0, BATCH - 1, true)).filter(Boolean);
    for (const { id = '', returnvalue, failedReason } of jobs) {
      const message = `The queue gave up on it: ${failedReason}.`;
      this.#pending.get(id)?.resolve(returnvalue ?? failedResult({ code: 'worker-died', message }, now(), 'queue'));
      this.#pending.delete(id);
    }
    await Promise.all(jobs.map((job) => job.remove()));
    return jobs.length;
  }
}
