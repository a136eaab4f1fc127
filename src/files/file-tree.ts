import { basename, dirname, extname, sep } from 'node:path';
import { cached } from '../core/cached.ts';
import type { FileSearch } from '../core/context.ts';
import { fold } from '../core/paths.ts';
import { PACKAGE_EXTENSION } from '../formats/archive/signatures.ts';

export interface Entry {
  name: string;
  path: string;
  isFolder: boolean;
  isLink: boolean;
}

export const stemOf = (name: string): string => fold(name.slice(0, name.length - extname(name).length));

export const byName = (a: Entry, b: Entry): number => (a.name < b.name ? -1 : 1);

export function groupBy(entries: Iterable<Entry>, keyOf: (name: string) => string): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) cached(groups, keyOf(entry.name), () => []).push(entry);
  return groups;
}

export const guidIn = (meta: string): string | null =>
  /^guid:\s*["']?([0-9a-f]{32})\b/im.exec(meta)?.[1].toLowerCase() ?? null;

function sharedStart(first: string, second: string): number {
  let length = 0;
  while (length < first.length && first[length] === second[length]) length++;
  return length;
}

/** The searches that work alike on the disk and in an archive. Each folder is gone through once. */
export abstract class FileTree {
  readonly #filesByStem = new Map<string, Map<string, Entry[]>>();
  readonly #files = new Map<string, Entry[]>();
  readonly #assetsByGuid = new Map<string, Map<string, string>>();
  readonly #filesAround = new Map<string, string | null>();
  readonly #neighbours = new Map<string, string[]>();

  abstract typeOf(path: string): 'file' | 'folder' | null;
  /** A folder's entries, by name; none if it cannot be read. */
  abstract list(folder: string): Entry[];
  /** The path with every link followed. */
  abstract realPathOf(path: string): string;
  /** The archive or Unity project that `folder` is part of. */
  abstract holderOf(folder: string): string | null;
  protected abstract guidOfMeta(path: string): string | null;
  /** Where the packages lie that may be sold together with this one. */
  protected abstract neighbourhoodOf(path: string): { folder: string; depth: number };
  /** None for a package that cannot be read. */
  protected abstract guidsOfPackage(path: string): { has(guid: string): boolean };

  /** The entries of `folder` that a walk sees. */
  protected visit(folder: string, _skipsOut: boolean): Entry[] {
    return this.list(folder).filter(({ name }) => !name.startsWith('.'));
  }

  /** Everything down to `depth` levels below `start`, nearest first. */
  *walk(start: string, depth: number, enter: (folder: Entry) => boolean, skipsOut = true): Generator<Entry> {
    let level = [{ path: start, linksTaken: [] as string[] }];
    for (let descended = 0; level.length > 0; descended++) {
      const next: typeof level = [];
      for (const { path, linksTaken } of level) {
        for (const entry of this.visit(path, skipsOut)) {
          yield entry;
          if (!entry.isFolder || descended >= depth || !enter(entry)) continue;
          if (!entry.isLink) next.push({ path: entry.path, linksTaken });
          else {
            // A link to a folder that we came through would never end.
            const target = this.realPathOf(entry.path) + sep;
            const cameThrough = [...linksTaken, this.realPathOf(path) + sep];
            if (!cameThrough.some((folder) => folder.startsWith(target))) {
              next.push({ path: entry.path, linksTaken: cameThrough });
            }
          }
        }
      }
      level = next;
    }
  }

  /** The file, such as an archive, that stands where `folder` or a folder above it should be. */
  fileAround(folder: string): string | null {
    return cached(this.#filesAround, folder, () => {
      const type = this.typeOf(folder);
      if (type) return type === 'file' ? folder : null;
      return dirname(folder) === folder ? null : this.fileAround(dirname(folder));
    });
  }

  findFiles(folder: string, { stem, extensions, depth }: FileSearch): Entry[] {
    const files = (): Entry[] =>
      [...this.walk(folder, depth, ({ name }) => name !== 'node_modules')].filter((entry) => !entry.isFolder);
    const fits = ({ name }: Entry): boolean => extensions?.includes(extname(name).toLowerCase()) ?? true;
    const key = `${depth}:${folder}`;
    if (stem === undefined) return cached(this.#files, `${extensions}:${key}`, () => files().filter(fits));
    return (cached(this.#filesByStem, key, () => groupBy(files(), stemOf)).get(fold(stem)) ?? []).filter(fits);
  }

  /** The asset whose `.meta`, anywhere below `folder`, holds this GUID. */
  findGuid(folder: string, guid: string): string | undefined {
    return cached(this.#assetsByGuid, folder, () => {
      const assets = new Map<string, string>();
      // Unity does not import a folder whose name ends in a tilde.
      for (const { name, path } of this.walk(folder, Infinity, (entry) => !entry.name.endsWith('~'), false)) {
        const found = extname(name).toLowerCase() === '.meta' && this.guidOfMeta(path);
        if (found && !assets.has(found)) assets.set(found, path.slice(0, -'.meta'.length));
      }
      return assets;
    }).get(guid);
  }

  /** The package near `path` that holds this GUID. Those whose names start like its own are tried first. */
  findPackage(path: string, guid: string): string | undefined {
    const { folder, depth } = this.neighbourhoodOf(path);
    return cached(this.#neighbours, path, () =>
      this.findFiles(folder, { extensions: [PACKAGE_EXTENSION], depth })
        .filter((entry) => entry.path !== path)
        .map((entry) => ({ ...entry, likeness: sharedStart(fold(entry.name), fold(basename(path))) }))
        .sort((a, b) => b.likeness - a.likeness)
        .map((entry) => entry.path),
    ).find((neighbour) => this.guidsOfPackage(neighbour).has(guid));
  }
}
