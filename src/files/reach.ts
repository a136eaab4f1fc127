// How far a file may reach on the disk with the paths that it names. People publish what is made of a download,
// so a path such as `../../Pictures/me.png` must lead nowhere.

import { homedir } from 'node:os';
import { basename, dirname, join, relative, sep } from 'node:path';
import { fold, isWithin } from '../core/paths.ts';
import type { FileTree } from './file-tree.ts';

/** Whole words, so that `Contexts` and `Imagery` are not among them. */
const TEXTURE_FOLDER =
  /textur|テクスチャ|贴图|貼圖|텍스처|(?<![a-z])(tex|(source)?images?|imgs?|maps?|materials?|png|psd|tga)(?![a-z])/;

export const isTextureFolder = (name: string): boolean =>
  TEXTURE_FOLDER.test(fold(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')));

/** The two folders above `folder`, whose texture folders may be its own. The user's home is no model's. */
export function foldersAbove(folder: string, holder: string | null): string[] {
  const above = [dirname(folder), dirname(dirname(folder))];
  return above.filter(
    (top) => (holder && isWithin(holder, top)) || (top !== dirname(top) && !isWithin(top, homedir())),
  );
}

/** The Unity project that `folder` is in, or its `Assets` folder where the rest is not there. */
export function projectAround(folder: string, tree: FileTree): string | null {
  const parent = dirname(folder);
  if (parent === folder) return null;
  const name = fold(basename(folder));
  if ((name === 'assets' || name === 'packages') && tree.typeOf(join(parent, 'ProjectSettings'))) return parent;
  const isAssets = name === 'assets' && tree.list(folder).some((entry) => entry.name.endsWith('.meta'));
  return tree.holderOf(parent) ?? (isAssets ? folder : null);
}

/** Whether a file in `folder` may use the one at `path`. It is where the links lead that counts. */
export function isInReach(path: string, folder: string, allowed: string[], tree: FileTree): boolean {
  const real = tree.realPathOf(path);
  const stepsFrom = (top: string): string[] | null =>
    isWithin(tree.realPathOf(top), real) ? relative(tree.realPathOf(top), real).split(sep) : null;
  const holder = tree.holderOf(folder);
  if ([...allowed, ...(holder ? [holder] : [])].some(stepsFrom)) return true;
  // A model that lies in the user's home must not reach `.ssh`.
  if (stepsFrom(folder)?.every((step, at, steps) => at === steps.length - 1 || !step.startsWith('.'))) return true;
  return foldersAbove(folder, null)
    .map(stepsFrom)
    .some((steps) => steps && steps.length > 1 && isTextureFolder(steps[0]));
}
