import { basename, dirname, join, resolve } from 'node:path';
import { isWithin, portablePath } from '../../core/paths.ts';
import type { Folders } from '../task/task.ts';
import type { DiskIndex } from './disk-index.ts';
import { statOf } from './stamps.ts';

const IMPORTED_FOLDERS = ['Assets', 'Packages'];

/** The Unity project that imports `out`, if any. An author's own folder named Assets has a `.meta`. */
export function projectOf({ out }: Folders): string | undefined {
  for (let folder = out; dirname(folder) !== folder; folder = dirname(folder)) {
    const project = dirname(folder);
    const isImported = basename(folder) === 'Assets' || statOf(join(project, 'ProjectSettings'));
    if (isImported && /^(assets|packages)$/i.test(basename(folder)) && !statOf(`${folder}.meta`)) return project;
  }
  return undefined;
}

/** The file that holds a GUID in a project. The first call reads all of its `.meta` files. */
export function holderOf(index: DiskIndex, project: string, guid: string): string | undefined {
  const { base, out, root } = index.folders;
  const folders = IMPORTED_FOLDERS.map((name) => join(project, name)).filter((folder) =>
    isWithin(root ?? project, folder),
  );
  const paths = (folders.length > 0 ? folders : [root ?? out]).map((folder) => portablePath(base, folder));
  const found = index.answer({ ask: 'findGuid', paths, guid }) as string | null;
  return found ? resolve(base, found) : undefined;
}
