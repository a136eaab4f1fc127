import { basename, dirname } from 'node:path';
import type { Format } from '../formats/format.ts';
import { extensionOf } from './choose-format.ts';
import { FORMATS } from './formats/index.ts';

export interface FoundInput {
  path: string;
  format: Format;
}

export const formatOfContent = (head: Buffer, path: string): Format | undefined =>
  FORMATS.find(({ matches }) => matches(head, extensionOf(path)));

/** For formats with no signature, and for damaged files. Where several share an extension, the last has it. */
export const formatOfName = (path: string): Format | undefined =>
  FORMATS.findLast(({ extensions }) => extensions.includes(extensionOf(path)));

export const formatMarkedBy = (name: string): Format | undefined =>
  FORMATS.find(({ folder }) => folder?.markers.includes(name.toLowerCase()));

export function isInAny(folders: { has(folder: string): boolean }, path: string): boolean {
  return dirname(path) !== path && (folders.has(dirname(path)) || isInAny(folders, dirname(path)));
}

/**
 * The inputs among the files of a folder or a zip. A folder that is one input, such as an unbundled SOG, stands
 * for its files.
 */
export function inputsAmong(files: string[], headOf: (path: string) => Buffer): FoundInput[] {
  const folders = new Map<string, Format>();
  for (const path of files) {
    const format = formatMarkedBy(basename(path));
    // Many programs write a `meta.json`.
    const needsProof = formatOfName(path)?.listed === 'by-content';
    if (format && (!needsProof || format.matches(headOf(path), extensionOf(path)))) folders.set(dirname(path), format);
  }
  const inputs = [...folders].map(([path, format]) => ({ path, format })).filter(({ path }) => !isInAny(folders, path));
  for (const path of files) {
    const named = formatOfName(path);
    if (!named || named.listed === 'never' || isInAny(folders, path)) continue;
    const format = formatOfContent(headOf(path), path) ?? (named.listed ? undefined : named);
    // Notes in a `.txt` may look like anything.
    if (format && (!named.listed || format.listed === 'by-content')) inputs.push({ path, format });
  }
  return inputs;
}
