import { readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { KindName } from '../core/descriptors.ts';
import type { ByteSource } from '../formats/archive/archive.ts';
import { isZip } from '../formats/archive/signatures.ts';
import { extensionOf, headOf } from './choose-format.ts';
import { peekInto } from './disk-file.ts';
import { kindOfFolder } from './folders.ts';
import { formatOfContent, formatOfName } from './inputs-among.ts';
import { inputsOfZip, ZIP_EXTENSION } from './inputs-inside.ts';
import { MountedArchive } from './mounted-archive.ts';

/** The largest input decides, since the rest are mostly its extras. Packages are not opened for this. */
function kindOfZip(zip: MountedArchive): KindName | undefined {
  const files = zip.findFiles(zip.root, { depth: Infinity }).map(({ path }) => path);
  const sizeOf = (path: string): number => zip.open(path)?.size ?? Number.MAX_VALUE;
  const inputs = inputsOfZip(zip.root, files, (path) => headOf(zip.open(path) as ByteSource, path));
  const [largest] = inputs.sort((a, b) => sizeOf(b.path) - sizeOf(a.path));
  if (largest) return largest.format.kinds[0];
  return files.flatMap((path) => (extensionOf(path) === ZIP_EXTENSION ? (kindOfZip(zip.enter(path)) ?? []) : []))[0];
}

/** The kind that a file's or a folder's content shows. Its readers judge the rest. */
export function kindOfContent(path: string): KindName | undefined {
  try {
    if (statSync(path).isDirectory()) return kindOfFolder(readdirSync(path));
  } catch {
    return undefined;
  }
  return peekInto(path, (file) => {
    const head = headOf(file, path);
    const zip = isZip(head) && MountedArchive.of(resolve(path), file);
    return zip ? kindOfZip(zip) : formatOfContent(head, path)?.kinds[0];
  });
}

/** The kind of an input given with no manifest. */
export const detectKind = (path: string): KindName | undefined => kindOfContent(path) ?? formatOfName(path)?.kinds[0];
