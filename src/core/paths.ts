import { isAbsolute, relative, resolve, sep } from 'node:path';

/** The form in which names are compared, since file systems differ over letter case and accents. */
export const fold = (name: string): string => name.normalize('NFC').toLowerCase();

export const withForwardSlashes = (path: string): string => path.replaceAll('\\', '/');

/** A path that reads the same on every system, and on every machine that mounts `from` elsewhere. */
export const portablePath = (from: string, to: string): string => relative(from, to).replaceAll(sep, '/');

/** A path as a user typed it, with either kind of slash. */
export const resolveTyped = (from: string, typed: string): string => resolve(from, withForwardSlashes(typed));

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
