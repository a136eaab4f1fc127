import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SharedFile } from '../core/unity-context.ts';
import type { Shard } from './plan/select.ts';
import { discard, recoverCommits } from './store/commit.ts';
import { STAGING_FOLDER } from './store/layout.ts';
import { lockOutput } from './store/lock.ts';
import { SharedFiles } from './store/shared-files.ts';
import { statOf } from './store/stamps.ts';
import { writeError } from './task/diagnose.ts';
import type { Folders } from './task/task.ts';

/** One run's hold on the output folder. The holder alone changes it; workers only stage files. */
export interface Session extends Disposable {
  runId: string;
  /** The folder for this run's temporary files, relative to `out`. */
  staging: string;
  /** A free name in that folder. */
  temporary: string;
  shared: SharedFiles;
}

/** Locks `out`, finishes what a dead run had completed, and clears the rest of its temporary files. */
export async function openSession(
  folders: Folders,
  notify: (message: string) => void,
  shard?: Shard,
  signal?: AbortSignal,
): Promise<Session> {
  const { out } = folders;
  const runId = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
  const owner = shard ? `shard-${shard.index}-of-${shard.count}` : 'all';
  const staging = `${STAGING_FOLDER}/${owner}`;
  const temporary = join(out, staging, 'temporary');
  const shared = new SharedFiles(folders, temporary, notify);
  let lock: Disposable | undefined;
  try {
    lock = await lockOutput(out, runId, shard, signal);
    const recovered: SharedFile[] = [];
    const everyOwner = join(out, STAGING_FOLDER);
    const mayBeAlive = (name: string): boolean => name !== owner && name.endsWith(`-of-${shard?.count}`);
    for (const name of statOf(everyOwner) ? readdirSync(everyOwner).filter((other) => !mayBeAlive(other)) : []) {
      recovered.push(...recoverCommits(out, join(everyOwner, name)).flatMap((commit) => commit.shared ?? []));
      discard(join(everyOwner, name));
    }
    mkdirSync(join(out, staging), { recursive: true });
    for (const file of recovered) shared.place(file);
  } catch (error) {
    lock?.[Symbol.dispose]();
    signal?.throwIfAborted();
    throw writeError(error, out);
  }
  return {
    runId,
    staging,
    temporary,
    shared,
    [Symbol.dispose]() {
      using _ = lock;
      discard(join(out, staging));
    },
  };
}
