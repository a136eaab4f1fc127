import { isAbsolute, relative, resolve, sep } from 'node:path';

/** The form in which names are compared, since file systems differ over letter case and accents. */
export const fold = (name: string): string => name.normalize('NFC').toLowerCase();

export const withForwardSlashes = (path: string): string => path.replaceAll('\\', '/');

/** What `relative` would have to tidy. */
const UNTIDY = /(^|[\\/])\.{0,2}($|[\\/])/;

/** `relative` is slow, and a run asks it several times for each asset, nearly always about a path below `from`. */
function wayTo(from: string, to: string): string {
  const rest = from !== '' && to[from.length] === sep && to.startsWith(from) ? to.slice(from.length + 1) : '';
  return UNTIDY.test(rest) ? relative(from, to) : rest;
}

/** A path that reads the same on every system, and on every machine that mounts `from` elsewhere. */
export const portablePath = (from: string, to: string): string => wayTo(from, to).replaceAll(sep, '/');

/** A path as a user typed it, with either kind of slash. */
export const resolveTyped = (from: string, typed: string): string => resolve(from, withForwardSlashes(typed));

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = wayTo(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
