import { linkSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { AssetError } from '../../core/errors.ts';
import { renamePatiently } from '../../core/rename.ts';
import { writeError } from '../task/diagnose.ts';
import type { Commit } from '../task/task.ts';
import { COMMIT_FILE } from './layout.ts';
import { readJson, writeRecord } from './records.ts';
import { sizeAndTimeOf, stampOf, statOf } from './stamps.ts';

export function discard(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A late worker or a virus scanner still has a file open there. The next run clears it.
  }
}

/** Moves files into place, then calls `record`. If a step fails, those before it are undone, so the set still matches. */
function moveAll(out: string, staging: string, moves: Commit['moves'], record: () => void): void {
  const undo: (() => void)[] = [];
  try {
    for (const { staged, path, replaces } of moves) {
      const [source, target] = [join(staging, staged), join(out, path)];
      const backup = `${source}.old`;
      const isKept = replaces !== null && keepAs(target, backup);
      if (isKept) undo.unshift(() => renamePatiently(backup, target));
      renamePatiently(source, target);
      if (!isKept) undo.unshift(() => rmSync(target));
    }
    record();
  } catch (error) {
    for (const step of undo) step();
    throw error;
  }
}

/** False if there is no file to keep. */
function keepAs(path: string, backup: string): boolean {
  try {
    linkSync(path, backup);
  } catch {
    // FAT and some network disks have no links. There the old file steps aside for an instant.
    if (!statOf(backup) && statOf(path)) renamePatiently(path, backup);
  }
  return statOf(backup) !== null;
}

/** Makes a task's files and its record the current ones. Only the holder of the lock calls this. */
export function applyCommit(out: string, staging: string, { assetPath, record, moves, removals }: Commit): void {
  for (const { path, replaces } of moves) {
    const current = sizeAndTimeOf(statOf(join(out, path)));
    if (current !== null && current !== replaces) {
      throw new AssetError(
        'output-changed',
        `${path} changed while it was being rebuilt, and was left alone. Run again.`,
      );
    }
  }
  try {
    if (moves.length > 0) mkdirSync(dirname(join(out, assetPath)), { recursive: true });
    moveAll(out, staging, moves, () => {
      const moved = new Set(moves.map(({ path }) => path));
      for (const output of Object.values(record.steps).flatMap(({ outputs }) => outputs)) {
        const stats = moved.has(output.path) && statOf(join(out, output.path));
        if (stats) output.stamp = stampOf(stats);
      }
      writeRecord(out, assetPath, record, join(staging, 'record.json'));
    });
    for (const path of removals) rmSync(join(out, path), { force: true });
  } catch (error) {
    const folder = posix.dirname(assetPath);
    throw writeError(error, folder === '.' ? 'the output folder' : `the output folder's "${folder}"`);
  }
}

/** Finishes the commits of tasks that were complete when their run died. */
export function recoverCommits(out: string, ownerFolder: string): Commit[] {
  const commits: Commit[] = [];
  for (const name of statOf(ownerFolder)?.isDirectory() ? readdirSync(ownerFolder) : []) {
    const staging = join(ownerFolder, name);
    const commit = readJson<Commit>(join(staging, COMMIT_FILE));
    if (!commit) continue;
    try {
      applyCommit(out, staging, {
        ...commit,
        moves: commit.moves.filter(({ staged }) => statOf(join(staging, staged))),
      });
      commits.push(commit);
    } catch {
      // The asset is then out of date, and its rebuild reports the cause.
    }
    discard(staging);
  }
  return commits;
}
