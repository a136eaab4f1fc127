import { readdirSync, readFileSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { cached } from '../../core/cached.ts';
import { codeOf } from '../../core/errors.ts';
import { fold, isWithin, portablePath, resolveTyped } from '../../core/paths.ts';
import { realPath } from '../../core/real-path.ts';
import { byName, type Entry, FileTree, groupBy, guidIn } from '../../files/file-tree.ts';
import { type Finding, NamedFiles } from '../../files/named-files.ts';
import { isInReach, projectAround } from '../../files/reach.ts';
import type { Folders } from '../task/task.ts';
import { guidsOfPackage } from './package-guids.ts';
import type { Answer, Query } from './queries.ts';
import { statOf } from './stamps.ts';

export type { Entry };

/**
 * Answers questions about which files exist, reading each folder once. Tasks ask it, and the next run
 * asks again to see whether an answer has changed. It skips hidden folders and, since names there
 * are not the user's, `out`. A GUID is exact, so it is looked for there too.
 */
export class DiskIndex extends FileTree {
  /** The folders that a walk could not list, with the system's reason. */
  readonly unreadable = new Map<string, string>();
  /** The folders that the user has opened to every input. */
  readonly allowed: string[];
  readonly #listErrors = new Map<string, string>();
  readonly #listings = new Map<string, Entry[]>();
  readonly #entriesByName = new Map<string, Map<string, Entry[]>>();
  readonly #realPaths = new Map<string, string>();
  readonly #projects = new Map<string, string | null>();
  readonly #packages = new Map<string, Set<string>>();
  readonly #named: NamedFiles;
  readonly #outs: { realPath: string; inode: number }[];

  constructor(readonly folders: Folders) {
    super();
    const { base, out, usualOut = out, outHoldsInputs, allow = [] } = folders;
    this.allowed = allow.map((folder) => resolveTyped(base, folder));
    this.#named = new NamedFiles(this, this.allowed);
    this.#outs = (outHoldsInputs ? [] : [out, resolve(base, usualOut)]).flatMap((path) => {
      const stats = statOf(path);
      return stats ? { realPath: this.realPathOf(path), inode: stats.ino } : [];
    });
  }

  typeOf(path: string): 'file' | 'folder' | null {
    const stats = statOf(path);
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  }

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
          .sort(byName);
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

  realPathOf(path: string): string {
    return cached(this.#realPaths, path, () => (statOf(path) ? realPath(path) : path));
  }

  holderOf(folder: string): string | null {
    return cached(this.#projects, folder, () => projectAround(folder, this));
  }

  answer(query: Query): Answer {
    const { base } = this.folders;
    const shown = (path: string): string => portablePath(base, path);
    const told = (found: Finding | null): Answer => found && (found.isBarred ? [shown(found.path)] : shown(found.path));
    if (query.ask === 'findGuid') return told(this.#findAsset(query.paths, query.guid));
    const path = resolve(base, query.path);
    if (query.ask === 'typeOf') return this.typeOf(path);
    if (query.ask === 'findFiles') return this.findFiles(path, query.search).map((entry) => shown(entry.path));
    if (query.ask === 'findNamed') return told(this.#named.find({ ...query, folder: path }));
    const found = this.findPackage(path, query.guid);
    return found ? shown(found) : null;
  }

  protected override visit(folder: string, skipsOut: boolean): Entry[] {
    const entries = super.visit(folder, skipsOut);
    const code = this.#listErrors.get(folder);
    if (code) this.unreadable.set(folder, code);
    return skipsOut ? entries.filter((entry) => !entry.isFolder || !this.#isInOut(entry)) : entries;
  }

  protected guidOfMeta(path: string): string | null {
    return statOf(path)?.isFile() ? readGuid(path) : null;
  }

  protected neighbourhoodOf(path: string): { folder: string; depth: number } {
    return { folder: dirname(path), depth: 0 };
  }

  protected guidsOfPackage(path: string): Set<string> {
    const { base, out } = this.folders;
    return cached(this.#packages, path, () => guidsOfPackage(path, portablePath(base, path), out));
  }

  #findAsset(folders: string[], guid: string): Finding | null {
    for (const folder of folders.map((name) => resolve(this.folders.base, name))) {
      const path = this.findGuid(folder, guid);
      if (path) return { path, isBarred: statOf(path) !== null && !isInReach(path, folder, this.allowed, this) };
    }
    return null;
  }

  /** By identity, since `out` may be spelt in another letter case or reached through a link. */
  #isInOut({ path, isLink }: Entry): boolean {
    const stats = this.#outs.length > 0 && statOf(path);
    return this.#outs.some(
      (out) => stats && (isLink || out.inode === stats.ino) && isWithin(out.realPath, this.realPathOf(path)),
    );
  }
}

/** The GUID in a `.meta` file; null if there is none, or no such file. */
export function readGuid(metaPath: string): string | null {
  try {
    return guidIn(readFileSync(metaPath, 'latin1'));
  } catch {
    return null;
  }
}
