import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { cached } from '../../core/cached.ts';
import { Pool, type PoolOptions } from '../pool.ts';
import { staysWithin } from '../task/workspace.ts';
import {
  type Announcement,
  type Answer,
  answersKey,
  clearRun,
  foldersHere,
  readAnnouncements,
  thisBuild,
} from './protocol.ts';
import { connect } from './redis.ts';
import { type Machine, serveRun } from './serve-run.ts';

const POLL_MS = 100;
const ANSWER_LIFE_MS = 3000;
/** How long a stopping worker whose pool is idle waits for Redis to take its last results. */
const LAST_WORD_MS = 5000;

export interface WorkerOptions extends PoolOptions {
  root?: string;
  /** Ends the worker, once it has finished what it holds. */
  signal: AbortSignal;
  log(message: string): void;
}

/** Keeps one machine's pool serving every announced run that it can. */
class QueueWorker {
  readonly #build = thisBuild();
  readonly #serving = new Map<string, { run: Announcement; worker: Worker }>();
  readonly #leaving = new Set<Promise<unknown>>();
  /** When each refused run had last announced itself; Infinity once the refusal is logged. */
  readonly #refused = new Map<string, number>();

  constructor(
    private readonly redis: Redis,
    private readonly machine: Machine,
    private readonly options: WorkerOptions,
  ) {}

  async poll(): Promise<void> {
    const runs = await readAnnouncements(this.redis);
    // A run's announcement goes when Redis restarts, so only its marker says that it has ended.
    for (const [runId, { run, worker }] of this.#serving) {
      if (!existsSync(join(foldersHere(run, this.options.root).out, run.marker))) this.#leave(runId, worker, true);
    }
    for (const runId of this.#refused.keys()) if (!runs.some((run) => run.runId === runId)) this.#refused.delete(runId);
    for (const run of runs) {
      if (this.options.signal.aborted) return;
      await this.#answer(run.runId, this.#serving.has(run.runId) ? null : this.#join(run));
    }
  }

  /** Takes no more jobs, and resolves when those that it holds are done and reported. */
  async drain(): Promise<void> {
    const runIds = [...this.#serving.keys()];
    for (const [runId, { worker }] of this.#serving) this.#leave(runId, worker, false);
    let busyAt = Date.now();
    while (this.#leaving.size > 0 && Date.now() - busyAt < LAST_WORD_MS) {
      if (this.machine.pool.isBusy) busyAt = Date.now();
      // A long last asset must not look like a queue with no workers.
      for (const runId of runIds) this.#answer(runId, null).catch(() => {});
      await sleep(POLL_MS);
    }
  }

  #answer(runId: string, answer: Answer): Promise<unknown> {
    const key = answersKey(runId);
    return this.redis.multi().hset(key, this.machine.name, JSON.stringify(answer)).pexpire(key, ANSWER_LIFE_MS).exec();
  }

  #leave(runId: string, worker: Worker, hasEnded: boolean): void {
    this.#serving.delete(runId);
    const leaving: Promise<unknown> = worker
      .close()
      .then(() => (hasEnded ? clearRun(this.redis, runId) : undefined))
      .catch(() => {})
      .finally(() => this.#leaving.delete(leaving));
    this.#leaving.add(leaving);
  }

  #join(run: Announcement): Answer {
    const refusal = this.#refusalOf(run);
    if (refusal === null) {
      const worker = serveRun(this.redis, run.runId, foldersHere(run, this.options.root), this.machine);
      this.#serving.set(run.runId, { run, worker });
    } else if (cached(this.#refused, run.runId, () => run.announcedAt) < run.announcedAt) {
      // Only a run that goes on announcing itself is alive. One that has ended has no marker either.
      this.#refused.set(run.runId, Infinity);
      this.machine.log(`This worker cannot take the run for ${run.folders.out}: ${refusal}`);
    }
    return refusal;
  }

  #refusalOf(run: Announcement): Answer {
    if (run.build !== this.#build) {
      return `it is version ${this.#build} and the run is version ${run.build}. Install the same version on both.`;
    }
    const { root } = this.options;
    const { base, out } = foldersHere(run, root);
    const remedy = 'Mount the shared folder, and name it with --root on both the run and the worker.';
    if (root !== undefined && !(staysWithin(root, base) && staysWithin(root, out))) {
      return `the run's folders are outside its root ${root}. ${remedy}`;
    }
    const input = resolve(base, run.sampleInput ?? '');
    if (!existsSync(input)) return `it cannot see the input ${input}. ${remedy}`;
    return existsSync(join(out, run.marker)) ? null : `it cannot see the output folder at ${out}. ${remedy}`;
  }
}

export async function serveQueue(url: URL, options: WorkerOptions): Promise<void> {
  const { signal, log } = options;
  const redis = await connect(url, signal);
  const machine = { name: `${hostname()}/${process.pid}`, pool: new Pool(options), log };
  const worker = new QueueWorker(redis, machine, options);
  log(`Worker ${machine.name} is ready: ${machine.pool.workers} threads, Redis at ${url.host}.`);
  redis.on('ready', () => log('Redis is back.'));

  void (async () => {
    while (!signal.aborted) {
      // Redis refuses commands while it loads its data after a restart.
      await worker.poll().catch(() => {});
      await sleep(POLL_MS);
    }
  })();
  if (!signal.aborted) await once(signal, 'abort');
  log('Finishing what this worker holds. A second signal stops it at once.');
  await worker.drain();
  await machine.pool.close();
  redis.disconnect();
}
