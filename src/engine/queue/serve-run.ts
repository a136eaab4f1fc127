import { join } from 'node:path';
import { type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { now } from '../../core/clock.ts';
import type { Pool } from '../pool.ts';
import { discard } from '../store/remove.ts';
import { type Folders, failedResult, type TaskResult } from '../task/task.ts';
import { staysWithin } from '../task/workspace.ts';
import { type JobData, KEY_PREFIX } from './protocol.ts';

/** A dead worker's lock lapses, and two checks later its job is queued again: 12 s at the most. */
const LOCK_MS = 8000;
const STALLED_CHECK_MS = 2000;
const SOLO_TRIES = 2;
/** A backstop. Bystanders stall too when an asset kills their worker, so the real limit is `SOLO_TRIES`. */
const MAX_STALLS = 20;

export interface Machine {
  name: string;
  pool: Pool;
  log(message: string): void;
}

/**
 * A job whose worker died may have killed it, or may only have been there. So it now runs with nothing
 * beside it, and a death that it is blamed for is its own.
 */
async function runJob({ name, pool, log }: Machine, folders: Folders, job: Job<JobData>): Promise<TaskResult> {
  const soloTries = Number(job.progress);
  if (soloTries >= SOLO_TRIES) {
    const message = `It killed ${soloTries + 1} workers, most likely by running them out of memory. Run it locally to see why.`;
    return failedResult({ code: 'worker-died', message }, now(), name);
  }
  // Each attempt has its own folder, so that two at once do not touch each other's files.
  const staging = `${job.data.task.staging}.${Math.random().toString(36).slice(2, 10)}`;
  const alone = job.stalledCounter > 0;
  const result = await pool.run(
    { ...job.data.task, folders, staging },
    {
      timeout: job.data.timeout,
      alone,
      beforeStart: alone ? () => job.updateProgress(soloTries + 1).catch(() => {}) : undefined,
    },
  );
  if (!result) throw new Error('its worker was stopped');
  const folder = join(folders.out, staging);
  if (!result.commit && (folders.root === undefined || staysWithin(folders.root, folder))) discard(folder);
  log(result.error ? `failed  ${job.name}: ${result.error.message}` : `built   ${job.name}`);
  return { ...result, staging, lane: `${name} ${result.lane}` };
}

/** Takes one run's jobs until it is closed. A bad input is a result like any other, so it is not retried. */
export function serveRun(redis: Redis, runId: string, folders: Folders, machine: Machine): Worker<JobData, TaskResult> {
  const worker = new Worker<JobData, TaskResult>(runId, (job) => runJob(machine, folders, job), {
    connection: redis,
    prefix: KEY_PREFIX,
    concurrency: machine.pool.workers,
    lockDuration: LOCK_MS,
    lockRenewTime: LOCK_MS / 4,
    stalledInterval: STALLED_CHECK_MS,
    maxStalledCount: MAX_STALLS,
    runRetryDelay: 500,
    drainDelay: 1,
  });
  // These are lost connections and lost locks, and the coordinator makes up for both.
  return worker.on('error', () => {});
}
