import { lstatSync, type Stats, statSync } from 'node:fs';

/** Null for anything that cannot be reached: a missing file, a file for a folder, a loop of links. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/**
 * The change time is part of it because, unlike the modification time, no tool can set it back. The inode
 * tells when a link or a renamed folder leads to another file that was written in the same instant.
 */
export const stampOf = (stats: Stats): string => `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.ino}`;

/** Null while the file is so new that a second edit could fall within the same tick of the disk's clock. */
export function settledStampOf(stats: Stats): string | null {
  const tickMs = stats.ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - stats.ctimeMs) > tickMs ? stampOf(stats) : null;
}

/** A weaker stamp that survives a rename or a new link. */
export const sizeAndTimeOf = (stats: Stats | null): string | null => stats && `${stats.size}:${stats.mtimeMs}`;

/** Two spellings of a path lead to one file where the disk ignores letter case. */
export const isSameFile = (a: string, b: string): boolean => statOf(a) !== null && statOf(a)?.ino === statOf(b)?.ino;
