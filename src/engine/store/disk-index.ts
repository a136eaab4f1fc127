import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { extname, resolve, sep } from 'node:path';
import { cached } from '../../core/cached.ts';
import type { FileSearch } from '../../core/context.ts';
import { codeOf } from '../../core/errors.ts';
import { fold, isWithin, portablePath } from '../../core/paths.ts';
import type { Answer, Folders, Query } from '../task/task.ts';
import { statOf } from './stamps.ts';

export interface Entry {
  name: string;
  path: string;
  isFolder: boolean;
  isLink: boolean;
}

const stemOf = (name: string): string => fold(name.slice(0, name.length - extname(name).length));

function groupBy(entries: Entry[], keyOf: (name: string) => string): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) cached(groups, keyOf(entry.name), () => []).push(entry);
  return groups;
}

/**
 * Answers questions about which files exist, reading each folder once. Tasks ask it, and the next run
 * asks again to see whether an answer has changed. It skips hidden folders and, since names there
 * are not the user's, `out`. A GUID is exact, so it is looked for there too.
 */
export class DiskIndex {
  /** The folders that a walk could not list, with the system's reason. */
  readonly unreadable = new Map<string, string>();
  readonly #listErrors = new Map<string, string>();
  readonly #listings = new Map<string, Entry[]>();
  readonly #entriesByName = new Map<string, Map<string, Entry[]>>();
  readonly #filesByStem = new Map<string, Map<string, Entry[]>>();
  readonly #assetsByGuid = new Map<string, Map<string, string>>();
  readonly #files = new Map<string, Entry[]>();
  readonly #outs: { realPath: string; inode: number }[];

  constructor(readonly folders: Folders) {
    const { base, out, usualOut = out, outHoldsInputs } = folders;
    this.#outs = (outHoldsInputs ? [] : [out, resolve(base, usualOut)]).flatMap((path) => {
      const stats = statOf(path);
      return stats ? { realPath: realpathSync.native(path), inode: stats.ino } : [];
    });
  }

  /** A folder's entries in a fixed order; none if it cannot be read. */
  list(folder: string): Entry[] {
    return cached(this.#listings, folder, () => {
      const prefix = folder.endsWith(sep) ? folder : folder + sep;
      try {
        return readdirSync(folder, { withFileTypes: true })
          .map((entry): Entry => {
            const path = prefix + entry.name;
            const isLink = entry.isSymbolicLink();
            return {
              name: entry.name,
              path,
              isLink,
              isFolder: (isLink ? statOf(path) : entry)?.isDirectory() ?? false,
            };
          })
          .sort((a, b) => (a.name < b.name ? -1 : 1));
      } catch (error) {
        const code = codeOf(error) ?? '';
        if (code !== 'ENOENT' && code !== 'ENOTDIR') this.#listErrors.set(folder, code);
        return [];
      }
    });
  }

  byFoldedName(folder: string): Map<string, Entry[]> {
    return cached(this.#entriesByName, folder, () => groupBy(this.list(folder), fold));
  }

  /** Everything down to `depth` levels below `start`, nearest first. */
  *walk(start: string, depth: number, enter: (folder: Entry) => boolean, skipsOut = true): Generator<Entry> {
    let level = [{ path: start, linksTaken: [] as string[] }];
    for (let descended = 0; level.length > 0; descended++) {
      const next: typeof level = [];
      for (const { path, linksTaken } of level) {
        const entries = this.list(path);
        const code = this.#listErrors.get(path);
        if (code) this.unreadable.set(path, code);
        for (const entry of entries) {
          if (entry.name.startsWith('.') || (skipsOut && entry.isFolder && this.#isInOut(entry))) continue;
          yield entry;
          if (!entry.isFolder || descended >= depth || !enter(entry)) continue;
          if (!entry.isLink) next.push({ path: entry.path, linksTaken });
          else {
            // A link to a folder that we came through would never end.
            const target = realpathSync(entry.path) + sep;
            const cameThrough = [...linksTaken, realpathSync(path) + sep];
            if (!cameThrough.some((folder) => folder.startsWith(target))) {
              next.push({ path: entry.path, linksTaken: cameThrough });
            }
          }
        }
      }
      level = next;
    }
  }

  /** By identity, since `out` may be spelt in another letter case or reached through a link. */
  #isInOut({ path, isLink }: Entry): boolean {
    const stats = statOf(path);
    return this.#outs.some(
      (out) => stats && (isLink || out.inode === stats.ino) && isWithin(out.realPath, realpathSync.native(path)),
    );
  }

  answer(query: Query): Answer {
    const { base } = this.folders;
    if (query.ask === 'typeOf') {
      const stats = statOf(resolve(base, query.path));
      return stats && (stats.isDirectory() ? 'folder' : 'file');
    }
    if (query.ask === 'findFiles') {
      return this.#findFiles(resolve(base, query.path), query.search).map(({ path }) => portablePath(base, path));
    }
    for (const folder of query.paths) {
      const path = this.#indexGuids(resolve(base, folder)).get(query.guid);
      if (path) return portablePath(base, path);
    }
    return null;
  }

  #findFiles(folder: string, { stem, extensions, depth }: FileSearch): Entry[] {
    const files = (): Entry[] =>
      [...this.walk(folder, depth, ({ name }) => name !== 'node_modules')].filter((entry) => !entry.isFolder);
    const fits = ({ name }: Entry): boolean => extensions?.includes(extname(name).toLowerCase()) ?? true;
    const key = `${depth}:${folder}`;
    if (stem === undefined) return cached(this.#files, `${extensions}:${key}`, () => files().filter(fits));
    return (cached(this.#filesByStem, key, () => groupBy(files(), stemOf)).get(fold(stem)) ?? []).filter(fits);
  }

  #indexGuids(folder: string): Map<string, string> {
    return cached(this.#assetsByGuid, folder, () => {
      const assets = new Map<string, string>();
      // Unity does not import a folder whose name ends in a tilde.
      for (const { name, path } of this.walk(folder, Infinity, (entry) => !entry.name.endsWith('~'), false)) {
        const guid = extname(name).toLowerCase() === '.meta' && statOf(path)?.isFile() && readGuid(path);
        if (guid && !assets.has(guid)) assets.set(guid, path.slice(0, -'.meta'.length));
      }
      return assets;
    });
  }
}

/** The GUID in a `.meta` file; null if there is none, or no such file. */
export function readGuid(metaPath: string): string | null {
  try {
    return /^guid:\s*["']?([0-9a-f]{32})\b/im.exec(readFileSync(metaPath, 'latin1'))?.[1].toLowerCase() ?? null;
  } catch {
    return null;
  }
}
