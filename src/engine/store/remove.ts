import { rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { COMMIT_FILE } from './layout.ts';
import { isLink } from './stamps.ts';

/** Removes `start` and the folders above it, short of `top`, as long as they are empty. */
export function removeEmptyFolders(start: string, top: string): void {
  // Windows would remove a link to a folder, however full.
  for (let folder = start; folder.length > top.length && !isLink(folder); folder = dirname(folder)) {
    try {
      rmdirSync(folder);
    } catch {
      return;
    }
  }
}

export function removeWithEmptyFolders(path: string, top: string): void {
  rmSync(path, { force: true });
  removeEmptyFolders(dirname(path), top);
}

function discardAll(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A late worker or a virus scanner still has a file open there. The next run clears it.
  }
}

/** Most are empty by then, and Node takes most of a millisecond to load `rmSync`. */
export function discard(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    discardAll(folder);
  }
}

/** After a first build only the commit is left, and this way takes a third of the time. */
export function discardTask(folder: string): void {
  try {
    unlinkSync(join(folder, COMMIT_FILE));
    rmdirSync(folder);
  } catch {
    discardAll(folder);
  }
}
