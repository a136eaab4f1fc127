import { linkSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { AssetError } from '../../core/errors.ts';
import { renamePatiently } from '../../core/rename.ts';
import { writeError } from '../task/diagnose.ts';
import type { Commit } from '../task/task.ts';
import { COMMIT_FILE } from './layout.ts';
import { outputsOf } from './ownership.ts';
import { readJson, writeRecord } from './records.ts';
import { discard } from './remove.ts';
import { sizeAndTimeOf, stampOf, statOf } from './stamps.ts';
import { backupOf, undoMoves } from './undo.ts';

function keepAs(path: string, backup: string): void {
  try {
    linkSync(path, backup);
  } catch {
    // FAT and some network disks have no links. There the old file steps aside for an instant.
    if (!statOf(backup) && statOf(path)) renamePatiently(path, backup);
  }
}

/**
 * Makes a task's files and its record the current ones. If a step fails, all are undone, so the set still matches.
 * Only the holder of the lock calls this. `made` holds the moves that a dead run got to.
 */
export function applyCommit(out: string, staging: string, commit: Commit, made: Commit['moves'] = []): void {
  const { assetPath, record, moves, removals } = commit;
  const pending = moves.filter((move) => !made.includes(move));
  const undoable = [...made];
  try {
    for (const { path, replaces } of pending) {
      const current = sizeAndTimeOf(statOf(join(out, path)));
      if (current === null || current === replaces) continue;
      throw new AssetError(
        'output-changed',
        `${path} changed while it was being rebuilt, and was left alone. Run again.`,
      );
    }
    if (moves.length > 0) mkdirSync(dirname(join(out, assetPath)), { recursive: true });
    for (const move of pending) {
      const { staged, path, replaces } = move;
      undoable.push(move);
      if (replaces !== null) keepAs(join(out, path), backupOf(staging, staged));
      renamePatiently(join(staging, staged), join(out, path));
    }
    const moved = new Set(moves.map(({ path }) => path));
    for (const output of outputsOf(record).filter(({ path }) => moved.has(path))) {
      const stats = statOf(join(out, output.path));
      if (stats) output.stamp = stampOf(stats);
    }
    writeRecord(out, assetPath, record, join(staging, 'record.json'));
  } catch (error) {
    undoMoves(out, staging, undoable);
    throw blame(error, assetPath);
  }
  try {
    for (const path of removals) rmSync(join(out, path), { force: true });
  } catch (error) {
    throw blame(error, assetPath);
  }
}

function blame(error: unknown, assetPath: string): unknown {
  const folder = posix.dirname(assetPath);
  return writeError(error, folder === '.' ? 'the output folder' : `the output folder's "${folder}"`);
}

/** Finishes the commits of tasks that were complete when their run died. */
export function recoverCommits(out: string, ownerFolder: string): Commit[] {
  const commits: Commit[] = [];
  for (const name of statOf(ownerFolder)?.isDirectory() ? readdirSync(ownerFolder) : []) {
    const staging = join(ownerFolder, name);
    const commit = readJson<Commit>(join(staging, COMMIT_FILE));
    if (!commit) continue;
    try {
      const made = commit.moves.filter(({ staged }) => !statOf(join(staging, staged)));
      applyCommit(out, staging, commit, made);
      commits.push(commit);
    } catch {
      // The asset is then out of date, and its rebuild reports the cause.
    }
    discard(staging);
  }
  return commits;
}
