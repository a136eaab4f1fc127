import { dirname } from 'node:path';
import type { KindName } from '../core/descriptors.ts';
import { PACKAGE_EXTENSION } from '../formats/archive/signatures.ts';
import { extensionOf, headOf } from './choose-format.ts';
import { kindOfContent } from './detect.ts';
import { listPackage, peekInto } from './disk-file.ts';
import type { FileTree } from './file-tree.ts';
import { UNREAD_MODEL_EXTENSIONS } from './formats/models.ts';
import { formatOfName, inputsAmong, isInAny } from './inputs-among.ts';
import { holdsSubject, ZIP_EXTENSION } from './inputs-inside.ts';

/** A project's caches, its packages, and a tool's own folders hold nothing of the user's. */
const PROJECT_FOLDERS = /^(Library|Temp|Logs|Packages|ProjectSettings|obj)$/;
const UNREAD_ARCHIVE_EXTENSIONS = ['.7z', '.rar', '.lzh', '.tar', '.tgz', '.gz'];

export interface Surveyed {
  path: string;
  /** Absent for a file that is no input. */
  kind?: KindName;
  /** Why it is none, where the user may have expected it to be. */
  passedOver?: string;
}

function whyPassedOver(path: string): string | undefined {
  const extension = extensionOf(path);
  if (extension === ZIP_EXTENSION) return 'zips with no input that can be read';
  if (UNREAD_ARCHIVE_EXTENSIONS.includes(extension)) return 'archives other than zips: unpack them';
  if (UNREAD_MODEL_EXTENSIONS.includes(extension)) return 'models in formats that are not read: export them as FBX';
  return formatOfName(path)?.listed === 'never' ? 'mostly parts of something else: add those that you want' : undefined;
}

function isExtra(path: string): boolean {
  const assets = extensionOf(path) === PACKAGE_EXTENSION && listPackage(path);
  return assets ? !holdsSubject([...assets.values()]) : false;
}

/** Every input below `folder`, and every other file. */
export function surveyFolder(folder: string, tree: FileTree): Surveyed[] {
  const isProject = (path: string): boolean => tree.list(path).some(({ name }) => name === 'Assets');
  const entries = tree.walk(
    folder,
    Infinity,
    ({ name, path }) => name !== 'node_modules' && !(PROJECT_FOLDERS.test(name) && isProject(dirname(path))),
  );
  const files = [...entries].filter(({ isFolder }) => !isFolder).map(({ path }) => path);
  const peekHead = (path: string): Buffer => peekInto(path, (file) => headOf(file, path)) ?? Buffer.alloc(0);
  const inputs = new Map(inputsAmong(files, peekHead).map(({ path, format }) => [path, format.kinds[0]]));
  const others = files
    .filter((path) => !inputs.has(path) && !isInAny(inputs, path))
    .map((path): Surveyed => {
      const kind = extensionOf(path) === ZIP_EXTENSION ? kindOfContent(path) : undefined;
      return kind ? { path, kind } : { path, passedOver: whyPassedOver(path) };
    });
  const listed = [...inputs].map(([path, kind]) =>
    isExtra(path) ? { path, passedOver: 'packages of materials or tools, which the others still use' } : { path, kind },
  );
  return [...listed, ...others];
}
