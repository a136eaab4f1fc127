import { mkdirSync, readdirSync, rmSync, unlinkSync, utimes, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AssetError } from '../../core/errors.ts';
import { renamePatiently } from '../../core/rename.ts';
import type { Shard } from '../plan/select.ts';
import { locksFolder } from './layout.ts';
import { ageOf, exists, processSpace, startOf } from './processes.ts';
import { readJson } from './records.ts';
import { statOf } from './stamps.ts';

// Lock libraries either wait out a dead run's heartbeat or know no shared holders, and shards need both.

const HEARTBEAT_MS = 500;
/** A run that we cannot see as a process is dead once its heartbeat has been silent this long. */
const SILENCE_MS = 10_000;
/** A heartbeat this old is not waited for, even allowing for the clocks of two machines. */
const LONG_DEAD_MS = 600_000;
/** Ages come in whole seconds, and FAT keeps times to two. */
const AGE_ERROR_MS = 3000;
const POLL_MS = 25;
/** Systems leave files of their own in any folder, such as macOS's `._name.json`. */
const LOCK_OR_DRAFT = /^\w.*\.(json|tmp)$/;

interface Holder {
  host: string;
  /** Process ids mean the same only where this is the same. */
  processSpace: string;
  pid: number;
  /** Tells a process from a later one with the same id. Linux only. */
  started: string | undefined;
  shard: Shard | undefined;
}

async function isAlive(path: string, holder: Holder | undefined, self: Holder, signal?: AbortSignal): Promise<boolean> {
  const beat = statOf(path)?.mtimeMs ?? 0;
  if (holder?.processSpace === self.processSpace) {
    if (!exists(holder.pid)) return false;
    const started = startOf(holder.pid);
    if (started) return started === holder.started;
    // A paused run has no heartbeat, but it began before its last one. A process that has reused its id began after.
    const silence = Date.now() - beat - AGE_ERROR_MS;
    return silence < 0 || silence < 1000 * (await ageOf(holder.pid));
  }
  if (Date.now() - beat > LONG_DEAD_MS) return false;
  for (let waited = 0; waited < SILENCE_MS; waited += POLL_MS) {
    await sleep(POLL_MS, undefined, { signal });
    const latest = statOf(path)?.mtimeMs;
    if (latest !== beat) return latest !== undefined;
  }
  return false;
}

const mayShare = (a?: Shard, b?: Shard): boolean => Boolean(a && b && a.count === b.count && a.index !== b.index);

/** Of two runs that start in the same instant, each sees the other. The later name gives way. */
async function givesWay(path: string): Promise<boolean> {
  for (let waited = 0; waited < HEARTBEAT_MS && statOf(path); waited += POLL_MS) await sleep(POLL_MS);
  return !statOf(path);
}

const spaceInName = ({ processSpace }: Holder): string => Buffer.from(processSpace).toString('base64url', 0, 60);

/** A run may be killed before anything is in its draft, so the name says whose it is. */
const draftName = (runId: string, holder: Holder): string => `${runId}.${spaceInName(holder)}.${holder.pid}.tmp`;

function isAbandonedDraft(path: string, self: Holder): boolean {
  const [, space, pid] = basename(path).split('.');
  const hasEnded = space === spaceInName(self) && !exists(Number(pid));
  return hasEnded || Date.now() - (statOf(path)?.mtimeMs ?? 0) > LONG_DEAD_MS;
}

/** Clears the locks of dead runs, and throws if a living one is in the way. */
async function refuseIfHeld(out: string, ownName: string, self: Holder, signal?: AbortSignal): Promise<void> {
  const folder = locksFolder(out);
  for (const name of readdirSync(folder).filter((other) => other !== ownName && LOCK_OR_DRAFT.test(other))) {
    const path = join(folder, name);
    if (name.endsWith('.tmp')) {
      if (isAbandonedDraft(path, self)) rmSync(path, { force: true });
      continue;
    }
    const holder = readJson<Holder>(path);
    if (mayShare(holder?.shard, self.shard)) continue;
    if (!(await isAlive(path, holder, self, signal))) rmSync(path, { force: true });
    else if (name < ownName || !(await givesWay(path))) {
      const who = holder ? ` (process ${holder.pid} on ${holder.host})` : '';
      throw new AssetError('locked', `Another vrkiln run${who} is using ${out}. Wait for it, or choose another --out.`);
    }
  }
}

/** Claims `out`, or one shard of it, until the result is disposed of. */
export async function lockOutput(out: string, runId: string, shard?: Shard, signal?: AbortSignal): Promise<Disposable> {
  const folder = locksFolder(out);
  const { pid } = process;
  const self: Holder = { host: hostname(), processSpace: processSpace(), pid, started: startOf(pid), shard };
  const ownName = `${runId}.json`;
  const ownPath = join(folder, ownName);
  const draft = join(folder, draftName(runId, self));
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(draft, JSON.stringify(self));
  } catch (error) {
    // An empty file holds the lock by its heartbeat, and this run may be the one to free some space.
    if (!statOf(draft)) throw error;
  }
  renamePatiently(draft, ownPath);
  const heartbeat = setInterval(() => utimes(ownPath, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  const release = (): void => {
    clearInterval(heartbeat);
    try {
      unlinkSync(ownPath);
    } catch {
      rmSync(ownPath, { force: true });
    }
  };

  try {
    await refuseIfHeld(out, ownName, self, signal);
  } catch (error) {
    release();
    throw error;
  }
  return { [Symbol.dispose]: release };
}
