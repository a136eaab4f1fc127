import { basename, dirname } from 'node:path';
import type { KindName } from '../core/descriptors.ts';
import { unityPrefab, unityScene } from '../formats/unity-yaml/descriptor.ts';
import type { FileTree } from './file-tree.ts';
import { formatMarkedBy } from './inputs-among.ts';

/** The kinds that take a folder with these entries as one input: an unbundled SOG, a sketch, a Unity project. */
function kindsOfFolder(entryNames: string[]): KindName[] {
  const marked = entryNames.map(formatMarkedBy).find(Boolean);
  const isProject = entryNames.some((name) => name.toLowerCase() === 'assets');
  return marked?.kinds ?? (isProject ? [...unityScene.kinds, ...unityPrefab.kinds] : []);
}

export const kindOfFolder = (entryNames: string[]): KindName | undefined => kindsOfFolder(entryNames)[0];

/** Whether a folder with these entries is an input of this kind, or of any kind. */
export function isFolderInput(kind: KindName | undefined, entryNames: string[]): boolean {
  return kindsOfFolder(entryNames).some((found) => (kind ?? found) === found);
}

/** The files that an input stands for. A folder, or the small index file of one, stands for what the folder holds. */
export function filesOfInput(path: string, tree: FileTree): string[] {
  const isFolder = tree.typeOf(path) === 'folder';
  if (!isFolder && !formatMarkedBy(basename(path))) return [path];
  const entries = tree.list(isFolder ? path : dirname(path));
  const pieces = entries.map(({ name }) => formatMarkedBy(name)).find(Boolean)?.folder?.pieces;
  return entries
    .flatMap((entry) => (pieces?.test(entry.name) ? tree.list(entry.path) : [entry]))
    .map((entry) => entry.path);
}
