import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { cached } from '../../core/cached.ts';
import type { FileSearch, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { fold, isWithin } from '../../core/paths.ts';
import type { PackagedAsset } from '../../formats/unity-yaml/package.ts';

/** A package's assets as a project on a disk of its own, in a folder that has the package's path. */
export function packageContext(root: string, assets: PackagedAsset[], outer: ReadContext): ReadContext {
  const files = new Map<string, Buffer>();
  const folders = new Set([root]);
  const byGuid = new Map<string, string>();
  for (const { guid, pathname, content, meta } of assets) {
    const path = join(root, pathname);
    byGuid.set(guid, path);
    if (content) files.set(path, content);
    if (meta) files.set(`${path}.meta`, meta);
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
  }

  const byStem = new Map<string, string[]>();
  for (const path of files.keys()) cached(byStem, fold(basename(path, extname(path))), () => []).push(path);

  function read(path: string): Buffer {
    const bytes = files.get(path);
    if (!bytes)
      throw new AssetError('not-found', `The package has no ${relative(root, path)}. Export it with its dependencies.`);
    return bytes;
  }

  function findFiles(folder: string, { stem, extensions, depth }: FileSearch): string[] {
    const depthOf = (path: string): number => relative(folder, path).split(sep).length - 1;
    return (stem === undefined ? [...files.keys()] : (byStem.get(fold(stem)) ?? []))
      .filter((path) => extensions?.includes(extname(path).toLowerCase()) ?? true)
      .filter((path) => isWithin(folder, path) && depthOf(path) <= depth)
      .sort((first, second) => depthOf(first) - depthOf(second) || (first < second ? -1 : 1));
  }

  const context: ReadContext = {
    read,
    open(path) {
      const bytes = read(path);
      const readSync = (into: Uint8Array, position: number): void => {
        if (position + into.length > bytes.length)
          throw new AssetError('truncated', `${outer.display(path)} ends early.`);
        into.set(bytes.subarray(position, position + into.length));
      };
      return { path, size: bytes.length, readSync, read: async (into, position) => readSync(into, position) };
    },
    typeOf: (path) => (files.has(path) ? 'file' : folders.has(path) ? 'folder' : null),
    findFiles,
    findGuid: (_folders, guid) => byGuid.get(guid.toLowerCase()) ?? null,
    resolve: (optionPath) => outer.resolve(optionPath),
    display: (path) => outer.display(path),
    warn: (code, message) => outer.warn(code, message),
    stage: (name, work) => outer.stage(name, work),
    once: async (_key, load) => load(context),
    oncePerRun: async (_key, load) => load(context),
    keep: (resource) => outer.keep(resource),
  };
  return context;
}
