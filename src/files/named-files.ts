import { dirname, parse, posix, relative, sep } from 'node:path';
import { cached } from '../core/cached.ts';
import type { NamedFile } from '../core/context.ts';
import { fold, isWithin, resolveTyped, withForwardSlashes } from '../core/paths.ts';
import { IMAGE_EXTENSIONS } from '../formats/image/header.ts';
import { extensionOf } from './choose-format.ts';
import { type Entry, type FileTree, groupBy, stemOf } from './file-tree.ts';
import { MODEL_EXTENSIONS } from './formats/index.ts';
import { foldersAbove, isInReach, isTextureFolder } from './reach.ts';

const SEARCH_DEPTH = 3;

/** A file that was found, or else one that was out of reach. */
export interface Finding {
  path: string;
  isBarred: boolean;
}

/** What lies below a folder: the images that are no other model's by stem, and the folders left out by name. */
interface Survey {
  images: Map<string, Entry[]>;
  passedOver: Map<string, Entry[]>;
}

const foldersOf = (path: string): string[] => fold(withForwardSlashes(path)).split('/').slice(0, -1);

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
  return sharedFolders * 2 + (extensionOf(path) === extensionOf(name) ? 1 : 0);
}

/** Finds the files that models name. A folder is surveyed once, however many models look there. */
export class NamedFiles {
  readonly #surveys = new Map<string, Survey>();

  /** `allowed` are the folders that the user has opened to every input. */
  constructor(
    private readonly tree: FileTree,
    private readonly allowed: string[] = [],
  ) {}

  find({ folder, names, isImage }: NamedFile): Finding | null {
    let barred: Finding | null = null;
    for (const path of isImage ? this.#images(folder, names) : this.#companions(folder, names)) {
      if (isInReach(path, folder, this.allowed, this.tree)) return { path, isBarred: false };
      barred ??= { path, isBarred: true };
    }
    return barred;
  }

  #exact(folder: string, names: string[]): string[] {
    return (
      names
        // A model must not make us call on its author's file server.
        .filter((name) => !name.includes('\0') && (!/^[\\/]{2}/.test(name) || isWithin(parse(folder).root, name)))
        .map((name) => resolveTyped(folder, name))
        .filter((path) => this.tree.typeOf(path) === 'file')
    );
  }

  /** A `.bin` or an `.mtl` is where the model says, or else beside it. */
  *#companions(folder: string, names: string[]): Generator<string> {
    yield* this.#exact(folder, names);
    for (const name of names) {
      const { name: stem, ext } = posix.parse(withForwardSlashes(name));
      yield* this.tree.findFiles(folder, { stem, extensions: [ext.toLowerCase()], depth: 1 }).map(({ path }) => path);
    }
  }

  /** An image is where the model says, or else goes by its name, in any letter case and with any image extension. */
  *#images(folder: string, names: string[]): Generator<string> {
    const exact = this.#exact(folder, names);
    yield* exact.filter((path) => IMAGE_EXTENSIONS.includes(extensionOf(path)));
    const holder = this.tree.holderOf(folder);
    const namedFolders = new Set(names.flatMap(foldersOf));
    // Seen from the disk, a folder in an archive has nothing around it.
    const near = this.tree.fileAround(folder) ? [] : [folder, ...foldersAbove(folder, holder)];
    for (const top of [...near, ...this.allowed]) {
      const isOwn = top === folder || (top === dirname(folder) && holder !== null && isWithin(holder, top));
      const onlyTextures = !isOwn && !this.allowed.includes(top);
      for (const name of names) {
        yield* stemsOf(name)
          .flatMap((stem) => this.#imagesCalled(fold(stem), namedFolders, top, SEARCH_DEPTH, onlyTextures))
          .sort((a, b) => likeness(b, name) - likeness(a, name));
      }
    }
    // A DDS, which is not read, often has a converted copy near it, so it comes last.
    yield* exact;
  }

  #imagesCalled(stem: string, namedFolders: Set<string>, top: string, depth: number, onlyTextures: boolean): string[] {
    const { images, passedOver } = this.#survey(top, depth, onlyTextures);
    const pointedTo = [...namedFolders].flatMap((name) => passedOver.get(name) ?? []);
    return [
      ...(images.get(stem) ?? []).map(({ path }) => path),
      ...pointedTo.flatMap(({ path }) =>
        this.#imagesCalled(stem, namedFolders, path, depth - relative(top, path).split(sep).length, false),
      ),
    ];
  }

  /** Libraries are full of `body.png`, and another avatar's is worse than none, so its folder is passed over. */
  #survey(top: string, depth: number, onlyTextures: boolean): Survey {
    return cached(this.#surveys, `${depth}:${onlyTextures}:${top}`, () => {
      const passedOver: Entry[] = [];
      const enter = (entry: Entry): boolean => {
        const isForTextures = isTextureFolder(entry.name);
        const isAside =
          entry.name === 'node_modules' || (onlyTextures && !isForTextures && dirname(entry.path) === top);
        if (!isAside && !this.#holdsModel(entry.path, isForTextures ? 0 : SEARCH_DEPTH)) return true;
        passedOver.push(entry);
        return false;
      };
      const images = [...this.tree.walk(top, depth, enter)].filter(
        ({ name, isFolder }) => !isFolder && IMAGE_EXTENSIONS.includes(extensionOf(name)),
      );
      return { images: groupBy(images, stemOf), passedOver: groupBy(passedOver, fold) };
    });
  }

  #holdsModel(folder: string, depth: number): boolean {
    for (const { name, isFolder } of this.tree.walk(folder, depth, (entry) => entry.name !== 'node_modules')) {
      if (!isFolder && MODEL_EXTENSIONS.includes(extensionOf(name))) return true;
    }
    return false;
  }
}
