import { dirname, extname, join, parse, posix, relative, sep } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { fold, isWithin, resolveTyped, withForwardSlashes } from '../core/paths.ts';
import { IMAGE_EXTENSIONS } from '../formats/image/header.ts';

const SEARCH_DEPTH = 3;
const TEXTURE_FOLDER = /tex|image|img|maps?$|material|テクスチャ|贴图|텍스처/;
const MODEL_EXTENSIONS = ['.fbx', '.obj', '.gltf', '.glb', '.vrm'];

const foldersOf = (path: string): string[] => fold(withForwardSlashes(path)).split('/').slice(0, -1);

/** The file at a path exactly as a model gives it. */
function findExact(names: string[], folder: string, context: ReadContext): string | undefined {
  return (
    names
      // A model must not make us call on its author's file server.
      .filter((name) => !name.includes('\0') && (!/^[\\/]{2}/.test(name) || isWithin(parse(folder).root, name)))
      .map((name) => resolveTyped(folder, name))
      .find((path) => context.typeOf(path) === 'file')
  );
}

/** A file that belongs to a model, such as its `.bin` or `.mtl`: where the model says, or else beside it. */
export function findSibling(names: string[], folder: string, context: ReadContext): string | undefined {
  const byName = (name: string): string[] => {
    const { name: stem, ext } = posix.parse(withForwardSlashes(name));
    return context.findFiles(folder, { stem, extensions: [ext.toLowerCase()], depth: 1 });
  };
  return findExact(names, folder, context) ?? names.flatMap(byName)[0];
}

/** What an image's file may be called, less its extension. */
function stemsOf(name: string): string[] {
  // MMD appends a sphere map after a star, and Blender numbers its copies: `skin.png.001`.
  const file = posix.basename(withForwardSlashes(name).split('*')[0].trim());
  const unnumbered = file.replace(/(\.[a-z]\w+)\.\d{3}$/i, '$1');
  return [...new Set([posix.parse(unnumbered).name, file, unnumbered])].filter((stem) => /[^.]/.test(stem));
}

/** Higher for a path that ends as `name` does: in its folders first, then in its extension. */
function likeness(path: string, name: string): number {
  const [found, wanted] = [foldersOf(path).reverse(), foldersOf(name).reverse()];
  let sharedFolders = 0;
  while (sharedFolders < wanted.length && found[sharedFolders] === wanted[sharedFolders]) sharedFolders++;
  return sharedFolders * 2 + (fold(extname(path)) === fold(extname(name)) ? 1 : 0);
}

/**
 * Whether an image below `top` can be this model's. Libraries are full of `body.png`, and another avatar's
 * is worse than none, so a folder with a model of its own counts only when something points to it.
 */
function mayBelong(path: string, top: string, folder: string, names: string[], context: ReadContext): boolean {
  const way = relative(top, dirname(path)).split(sep).filter(Boolean);
  for (let steps = 1; steps <= way.length; steps++) {
    const step = join(top, ...way.slice(0, steps));
    if (isWithin(step, folder)) continue;
    const stepName = fold(way[steps - 1]);
    if (names.some((name) => foldersOf(name).includes(stepName))) continue;
    const forTextures = TEXTURE_FOLDER.test(stepName);
    // Two levels up, most folders have nothing to do with the model.
    if (steps === 1 && !forTextures && top !== folder && top !== dirname(folder)) return false;
    const search = { extensions: MODEL_EXTENSIONS, depth: forTextures ? 0 : SEARCH_DEPTH };
    if (context.findFiles(step, search).length > 0) return false;
  }
  return true;
}

/**
 * An image that a model in `folder` names: at that path, or else by its name, in any letter case and with any
 * image extension, below the model's folder and then below the two above it.
 */
export function findImageFile(names: string[], folder: string, context: ReadContext): string | undefined {
  const exact = findExact(names, folder, context);
  // A DDS, which is not read, often has a converted copy near it.
  if (exact && IMAGE_EXTENSIONS.includes(fold(extname(exact)))) return exact;
  const above = [dirname(folder), dirname(dirname(folder))].filter((top) => top !== dirname(top));
  for (const top of [folder, ...above]) {
    for (const name of names) {
      const found = stemsOf(name)
        .flatMap((stem) => context.findFiles(top, { stem, extensions: IMAGE_EXTENSIONS, depth: SEARCH_DEPTH }))
        .sort((a, b) => likeness(b, name) - likeness(a, name))
        .find((path) => mayBelong(path, top, folder, names, context));
      if (found) return found;
    }
  }
  return exact;
}
