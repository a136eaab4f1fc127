import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SharedFile } from '../core/unity-context.ts';
import type { Shard } from './plan/select.ts';
import { recoverCommits } from './store/commit.ts';
import { STAGING_FOLDER } from './store/layout.ts';
import { lockOutput } from './store/lock.ts';
import { discard } from './store/remove.ts';
import { ownerOf } from './store/runs.ts';
import { SharedFiles } from './store/shared-files.ts';
import { statOf } from './store/stamps.ts';
import { finishUndoing } from './store/undo.ts';
import { writeError } from './task/diagnose.ts';
import type { Folders } from './task/task.ts';

/** One run's hold on the output folder. The holder alone changes it; workers only stage files. */
export interface Session extends Disposable {
  runId: string;
  /** The folder for this run's temporary files, relative to `out`. */
  staging: string;
  /** A free name in that folder. */
  temporary: string;
}

/** Locks `out`, finishes what a dead run had completed, and clears the rest of its temporary files. */
export async function openSession(folders: Folders, shard?: Shard, signal?: AbortSignal): Promise<Session> {
  const { out } = folders;
  const runId = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
  const owner = ownerOf(shard);
  const staging = `${STAGING_FOLDER}/${owner}`;
  const temporary = join(out, staging, 'temporary');
  let lock: Disposable | undefined;
  try {
    lock = await lockOutput(out, runId, shard, signal);
    finishUndoing(out);
    const recovered: SharedFile[] = [];
    const everyOwner = join(out, STAGING_FOLDER);
    const mayBeAlive = (name: string): boolean => name !== owner && name.endsWith(`-of-${shard?.count}`);
    for (const name of statOf(everyOwner) ? readdirSync(everyOwner).filter((other) => !mayBeAlive(other)) : []) {
      recovered.push(...recoverCommits(out, join(everyOwner, name)).flatMap((commit) => commit.shared ?? []));
      discard(join(everyOwner, name));
    }
    mkdirSync(join(out, staging), { recursive: true });
    for (const file of recovered) new SharedFiles(folders, temporary, () => {}).place(file);
  } catch (error) {
    lock?.[Symbol.dispose]();
    signal?.throwIfAborted();
    throw writeError(error, out);
  }
  return {
    runId,
    staging,
    temporary,
    [Symbol.dispose]() {
      using _ = lock;
      discard(join(out, staging));
    },
  };
}
