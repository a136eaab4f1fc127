import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { distFile } from '../../core/dist.ts';
import { portablePath } from '../../core/paths.ts';
import { codeFingerprints } from '../plan/assets.ts';
import { hashText } from '../store/hash.ts';
import type { Folders, Task, TaskResult } from '../task/task.ts';

// Each run has a BullMQ queue of its own, and announces it. A worker joins only the runs that it can
// serve, so that one of another version, or one with a missing mount, never holds up an asset.

export const KEY_PREFIX = 'vrkiln';
/** A hash from run id to `Announcement`. */
export const RUNS_KEY = `${KEY_PREFIX}:runs`;
/** A hash from worker name to `Answer`. Workers keep writing it, and the coordinator keeps emptying it. */
export const answersKey = (runId: string): string => `${KEY_PREFIX}:answers:${runId}`;

export interface Announcement {
  runId: string;
  build: string;
  /** As the coordinator sees them. */
  folders: Folders;
  /** `base` and `out` below the coordinator's root, if it has one. */
  belowRoot?: { base: string; out: string };
  /** A file in `out` that exists as long as the run does. To see it is to share the coordinator's disk. */
  marker: string;
  /** An input that the coordinator can see. It may be on another mount than `out`. */
  sampleInput?: string;
  announcedAt: number;
}

/** Null if the worker serves the run, or else why it cannot. */
export type Answer = string | null;

export interface JobData {
  task: Omit<Task, 'folders'>;
  timeout?: number;
}

export type RunQueue = Queue<JobData, TaskResult>;

/** The version and a hash of the code. Only the same build gives the same bytes as a local run. */
export function thisBuild(): string {
  const { version } = JSON.parse(readFileSync(distFile('../package.json'), 'utf8'));
  return `${version} (${hashText(JSON.stringify(codeFingerprints())).slice(0, 8)})`;
}

export function announce({ runId, folders, staging }: Task): Announcement {
  const { root, base, out } = folders;
  return {
    runId,
    build: thisBuild(),
    folders,
    belowRoot: root === undefined ? undefined : { base: portablePath(root, base), out: portablePath(root, out) },
    marker: `${posix.dirname(staging)}/${runId}.run`,
    announcedAt: Date.now(),
  };
}

/** Where a run's folders are on a machine with this root. */
export function foldersHere({ folders, belowRoot }: Announcement, root: string | undefined): Folders {
  if (root === undefined) return folders;
  const { base, out } = belowRoot ?? folders;
  return { ...folders, root, base: resolve(root, base), out: resolve(root, out) };
}

export async function readAnnouncements(redis: Redis): Promise<Announcement[]> {
  return (await redis.hvals(RUNS_KEY)).map((text) => JSON.parse(text));
}

export function openQueue(redis: Redis, runId: string): RunQueue {
  // No one listens to events, and connection errors are reported from the client's own state.
  const queue: RunQueue = new Queue(runId, {
    connection: redis,
    prefix: KEY_PREFIX,
    streams: { events: { maxLen: 1 } },
  });
  return queue.on('error', () => {});
}

/** Removes every trace of a run from Redis. */
export async function clearRun(redis: Redis, runId: string): Promise<void> {
  await redis.multi().hdel(RUNS_KEY, runId).del(answersKey(runId)).exec();
  const queue = openQueue(redis, runId);
  try {
    await queue.obliterate({ force: true });
  } catch {
    // The coordinator and its workers all clear a run, and another got there first.
  } finally {
    await queue.close();
  }
}
