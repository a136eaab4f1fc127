import { basename, dirname, join, parse, posix, resolve } from 'node:path';
import type { KindName } from '../../core/descriptors.ts';
import { fold, isWithin, portablePath, withForwardSlashes } from '../../core/paths.ts';
import { isFolderInput } from '../../files/folders.ts';
import type { DiskIndex } from '../store/disk-index.ts';
import { statOf } from '../store/stamps.ts';
import { compileGlob } from './glob.ts';

export interface Match {
  path: string;
  /** The path below the pattern's fixed folders. */
  name: string;
}

/** A path or a glob. */
export interface Pattern {
  /** A plain path matches itself and everything below it. */
  matches(path: string): boolean;
  /** Whether it matches `path` or a folder above it. */
  covers(path: string): boolean;
  /** The folder that a glob starts in; undefined for a plain path. */
  start?: string;
  expand(kind: KindName | undefined): Match[];
}

const WILDCARD = /[*?[{]/;

/** The entry of `folder` that `name` means: itself, or else one that differs only in case or accents. */
function findEntry(index: DiskIndex, folder: string, name: string): string | undefined {
  const path = join(folder, name);
  if (name === '..' || name === '.') return path;
  const entries = index.byFoldedName(folder).get(fold(name)) ?? [];
  // A folder may be open to pass through but not to list.
  return (entries.find((entry) => entry.name === name) ?? entries[0])?.path ?? (statOf(path) ? path : undefined);
}

/**
 * Leading parts that exist are taken as they stand, so a folder named `[2027] trip` needs no escapes.
 * The rest is a glob.
 */
export function compilePattern(index: DiskIndex, typed: string): Pattern {
  const text = withForwardSlashes(typed);
  const { root } = parse(text);
  const parts = text.slice(root.length).split('/').filter(Boolean);
  let fixed = resolve(index.folders.base, root);
  while (parts.length > 0) {
    const entry = findEntry(index, fixed, parts[0]);
    if (!entry && WILDCARD.test(parts[0])) break;
    fixed = entry ?? join(fixed, parts[0]);
    parts.shift();
  }
  if (parts.length === 0) {
    return {
      matches: (path) => isWithin(fixed, path),
      covers: (path) => isWithin(fixed, path),
      expand: () => (statOf(fixed) ? [{ path: fixed, name: basename(fixed) }] : []),
    };
  }

  const glob = parts.join('/');
  const test = compileGlob(glob);
  const testOrAbove = (name: string): boolean => name !== '.' && (test(name) || testOrAbove(posix.dirname(name)));
  return {
    start: fixed,
    matches: (path) => isWithin(fixed, path) && test(portablePath(fixed, path)),
    covers: (path) => isWithin(fixed, path) && testOrAbove(portablePath(fixed, path) || '.'),
    expand(kind) {
      const matches: Match[] = [];
      const folderInputs = new Set<string>();
      const depth = glob.includes('**') ? Infinity : parts.length - 1;
      for (const { path, isFolder, isLink } of index.walk(fixed, depth, (folder) => !folderInputs.has(folder.path))) {
        const name = portablePath(fixed, path);
        if (!test(name)) {
          const mayHoldMatches = name.split('/').length <= depth;
          if (isLink && mayHoldMatches && !statOf(path)) index.unreadable.set(path, 'it is a link that leads nowhere');
          continue;
        }
        if (
          isFolder &&
          !isFolderInput(
            kind,
            index.list(path).map((entry) => entry.name),
          )
        )
          continue;
        if (isFolder) folderInputs.add(path);
        matches.push({ path, name });
      }
      return matches.sort((a, b) => (a.name < b.name ? -1 : 1));
    },
  };
}

/** Where two inputs would get one name, every name starts from their common folder. An input that has a name keeps it. */
export function withDistinctNames<Input extends Match>(inputs: Input[]): Input[] {
  if (new Set(inputs.map(({ name }) => fold(name))).size === inputs.length) return inputs;
  let common = dirname(inputs[0].path);
  for (const { path } of inputs) {
    while (!isWithin(common, dirname(path)) && dirname(common) !== common) common = dirname(common);
  }
  // Windows drives have no common folder, so a drive's letter becomes one.
  return inputs.map((input) => ({ ...input, name: portablePath(common, input.path).replace(/^([a-z]):|^\/+/i, '$1') }));
}
