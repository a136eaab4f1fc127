import { basename, dirname, join } from 'node:path';
import type { ReadContext } from '../../core/context.ts';

const SORTING_FOLDER = /^(prefabs?|scenes?|fbx|models?|mesh(es)?|materials?)$/i;

function ancestorsOf(folder: string, top: string | null): string[] {
  return folder === top || dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder), top)];
}

/** The folders whose `.meta` files name everything that an asset in `folder` can refer to, best first. */
export function projectFolders(folder: string, context: ReadContext): string[] {
  const archive = context.archiveOf(folder);
  const hasMeta = (path: string): boolean => path !== archive && context.typeOf(`${path}.meta`) === 'file';
  const ancestors = ancestorsOf(folder, archive);
  // A project's own Assets folder has no .meta, unlike one that an author named so further down.
  const roots = ancestors
    .filter((path) => /^(assets|packages)$/i.test(basename(path)) && !hasMeta(path))
    .map((path) => ({ path, root: dirname(path) }));
  const project = roots.find(({ root }) => context.typeOf(join(root, 'ProjectSettings')) === 'folder') ?? roots[0];
  if (project) {
    const usual = ['Assets', 'Packages', join('Library', 'PackageCache')].map((name) => join(project.root, name));
    return [...new Set([project.path, ...usual])].filter((path) => context.typeOf(path) === 'folder');
  }
  if (archive) return [archive];
  // A folder taken out of a project reaches up as far as folders have a .meta.
  return [ancestors.find((path) => !hasMeta(path) && !SORTING_FOLDER.test(basename(path))) ?? folder];
}
