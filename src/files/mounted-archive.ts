import { basename, dirname, join } from 'node:path';
import { cached } from '../core/cached.ts';
import { AssetError } from '../core/errors.ts';
import { Allowance } from '../formats/archive/allowance.ts';
import { type Archive, type ByteSource, bytesAt } from '../formats/archive/archive.ts';
import { isGzip, isZip } from '../formats/archive/signatures.ts';
import { openUnityPackage } from '../formats/archive/unitypackage.ts';
import { openZip } from '../formats/archive/zip.ts';
import { byName, type Entry, FileTree, guidIn } from './file-tree.ts';
import { NamedFiles } from './named-files.ts';

const MOST_NESTED_ARCHIVES = 4;
/** The GUID is on a `.meta`'s second line. */
const META_HEAD_BYTES = 1024;

/** A zip or a `.unitypackage`, as a folder that has the archive's own path. */
export class MountedArchive extends FileTree {
  readonly named = new NamedFiles(this);
  readonly #members = new Map<string, () => ByteSource>();
  readonly #folders = new Map<string, Entry[]>();
  readonly #mounted = new Map<string, MountedArchive | AssetError | null>();

  constructor(
    readonly root: string,
    private readonly archive: Archive,
    private readonly allowance = new Allowance(),
    private readonly depth = 1,
  ) {
    super();
    this.#folders.set(root, []);
    for (const [name, open] of archive.members) this.#members.set(join(root, name), open);
    for (const path of this.#members.keys()) this.#add(path, false);
    for (const entries of this.#folders.values()) entries.sort(byName);
  }

  /** Null for a file that is no archive. */
  static of(root: string, file: ByteSource, allowance = new Allowance(), depth = 1): MountedArchive | null {
    const head = bytesAt(file, 0, 4);
    const open = isZip(head) ? openZip : isGzip(head) ? openUnityPackage : null;
    if (open && depth > MOST_NESTED_ARCHIVES) {
      throw new AssetError('too-large', `Its archives are nested over ${MOST_NESTED_ARCHIVES} deep. Unpack it.`);
    }
    return open && new MountedArchive(root, open(file, allowance), allowance, depth);
  }

  /** The GUIDs of a package's assets, with their paths inside it. A zip has none. */
  get guids(): Map<string, string> {
    return this.archive.guids ?? new Map();
  }

  /** The innermost archive that `folder` is, or is in. */
  enter(folder: string): MountedArchive {
    const file = this.fileAround(folder);
    const inner = file && this.#mount(file);
    if (inner instanceof AssetError) throw inner;
    return inner ? inner.enter(folder) : this;
  }

  open(path: string): ByteSource | undefined {
    return this.#members.get(path)?.();
  }

  typeOf(path: string): 'file' | 'folder' | null {
    return this.#members.has(path) ? 'file' : this.#folders.has(path) ? 'folder' : null;
  }

  list(folder: string): Entry[] {
    return this.#folders.get(folder) ?? [];
  }

  realPathOf(path: string): string {
    return path;
  }

  holderOf(): string {
    return this.root;
  }

  override findGuid(folder: string, guid: string): string | undefined {
    if (!this.archive.guids) return super.findGuid(folder, guid);
    const name = this.archive.guids.get(guid);
    return name && join(this.root, name);
  }

  protected guidOfMeta(path: string): string | null {
    const meta = this.open(path);
    return meta ? guidIn(bytesAt(meta, 0, META_HEAD_BYTES).toString('latin1')) : null;
  }

  protected neighbourhoodOf(): { folder: string; depth: number } {
    return { folder: this.root, depth: Infinity };
  }

  protected guidsOfPackage(path: string): Map<string, string> {
    const inner = this.#mount(path);
    return inner instanceof MountedArchive ? inner.guids : new Map();
  }

  #mount(path: string): MountedArchive | AssetError | null {
    return cached(this.#mounted, path, () => {
      try {
        return MountedArchive.of(path, this.open(path) as ByteSource, this.allowance, this.depth + 1);
      } catch (error) {
        if (error instanceof AssetError) return error;
        throw error;
      }
    });
  }

  #add(path: string, isFolder: boolean): void {
    const folder = dirname(path);
    if (!this.#folders.has(folder)) {
      this.allowance.count(1, 0);
      this.#folders.set(folder, []);
      this.#add(folder, true);
    }
    this.list(folder).push({ name: basename(path), path, isFolder, isLink: false });
  }
}
