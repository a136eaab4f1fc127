import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { renamePatiently } from '../../core/rename.ts';
import type { Commit } from '../task/task.ts';
import { COMMIT_FILE, undoFolder } from './layout.ts';
import { readJson } from './records.ts';
import { discard, removeEmptyFolders } from './remove.ts';
import { sizeAndTimeOf, statOf } from './stamps.ts';

const UNDO_FILE = 'undo.json';

/** `left` is the size and time of what the move left at `path`. If that changes, the move is no longer to be undone. */
type Move = Commit['moves'][number] & { left: string | null };

export const backupOf = (staging: string, staged: string): string => join(staging, `${staged}.old`);

/** False if it could not be done. */
function undo(out: string, staging: string, { staged, path, replaces, left }: Move): boolean {
  const [target, backup] = [join(out, path), backupOf(staging, staged)];
  const isUntouched = statOf(join(staging, staged)) && left !== null;
  if (isUntouched || sizeAndTimeOf(statOf(target)) !== left) return true;
  try {
    if (statOf(backup)) renamePatiently(backup, target);
    else if (replaces === null) rmSync(target, { force: true });
    return true;
  } catch {
    return false;
  }
}

/** Puts back the files that these moves replaced. The backups of any that are locked are kept for a later run. */
export function undoMoves(out: string, staging: string, moves: Commit['moves']): void {
  try {
    rmSync(join(staging, COMMIT_FILE), { force: true });
  } catch {
    // It only stops a later run from finishing what is undone here, should this one die.
  }
  const stuck = moves
    .map((move) => ({ ...move, left: sizeAndTimeOf(statOf(join(out, move.path))) }))
    .filter((move) => !undo(out, staging, move));
  if (stuck.length === 0) return;
  try {
    const kept = join(undoFolder(out), basename(staging));
    mkdirSync(undoFolder(out), { recursive: true });
    renamePatiently(staging, kept);
    writeFileSync(join(kept, UNDO_FILE), JSON.stringify(stuck));
  } catch {
    // The files no longer match their record, so the next run rebuilds them.
  }
}

/** Tries again what earlier runs could not put back. */
export function finishUndoing(out: string): void {
  if (!statOf(undoFolder(out))) return;
  for (const name of readdirSync(undoFolder(out))) {
    const kept = join(undoFolder(out), name);
    const moves = readJson<Move[]>(join(kept, UNDO_FILE)) ?? [];
    if (moves.filter((move) => !undo(out, kept, move)).length === 0) discard(kept);
  }
  removeEmptyFolders(undoFolder(out), out);
}
