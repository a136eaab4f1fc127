import type { MessagePort } from 'node:worker_threads';
import type { UnityContext } from './unity-context.ts';

/** A file read in pieces. It stays open until its task ends. */
export interface InputFile {
  readonly path: string;
  readonly size: number;
  /** Fills `into` whole, or throws `truncated`. Rising, gapless reads are hashed on the way, for free. */
  readSync(into: Uint8Array, position: number): void;
  /** The same on another thread, so that reading overlaps work. Several may be under way. */
  read(into: Uint8Array, position: number): Promise<void>;
}

export interface FileSearch {
  /** The file name less its last extension. Letter case and Unicode form are ignored. */
  stem?: string;
  /** Lower case, with the dot. */
  extensions?: string[];
  /** How many levels of folders to descend; 0 is the folder alone. */
  depth: number;
}

/** A file that another one names. */
export interface NamedFile {
  /** The folder of the file that names it. */
  folder: string;
  /** Paths as that file gives them, best first. */
  names: string[];
  /** An image is also looked for by its name, in the texture folders nearby. */
  isImage: boolean;
}

export type StageName = 'read' | 'decode' | 'transform' | 'pack' | 'sort' | 'encode' | 'render' | 'write';

/**
 * A task's only way to the disk. It records each file read and each answer given, and an output is
 * rebuilt when one of those changes. Paths are absolute, and may lead through a zip or a `.unitypackage` as through
 * a folder.
 */
export interface ReadContext {
  /** A whole file, in a buffer of its own that starts on an 8-byte boundary. */
  read(path: string): Buffer;
  open(path: string): InputFile;
  typeOf(path: string): 'file' | 'folder' | null;
  /** Matching files, nearest first. Only this answer is a dependency, not the rest of the folder. */
  findFiles(folder: string, search: FileSearch): string[];
  /** The asset whose `.meta`, anywhere below one of `folders`, holds this GUID. Indexed once a run. */
  findGuid(folders: string[], guid: string): string | null;
  /** The package that holds this GUID, among those in the same zip or folder as the package at `path`. */
  findPackage(path: string, guid: string): string | null;
  /**
   * Every path that comes from a file's content must go through this. It throws `outside-folder` for a file that
   * is there, but beyond what the user pointed at.
   */
  findNamed(named: NamedFile): string | null;
  /** The innermost zip or package that `folder` is, or is in. */
  archiveOf(folder: string): string | null;

  /** The absolute form of a path that the user gave in an option. */
  resolve(optionPath: string): string;
  /** A path as messages show it: relative to the manifest, with forward slashes. */
  display(path: string): string;

  warn(code: string, message: string): void;
  /** Times `work`, sync or async, for traces and profiles. Stages may nest. */
  stage<T>(name: StageName, work: () => T): T;

  /**
   * Shares a result among one asset's outputs. `load` must use the context that it is given: what it
   * reads and warns of then counts for each caller.
   */
  once<T>(key: string, load: (context: ReadContext) => T | Promise<T>): Promise<T>;
  /** The same among a worker's assets, for the last few keys. The result holds no open file or arena. */
  oncePerRun<T>(key: string, load: (context: ReadContext) => T | Promise<T>): Promise<T>;
  /** Disposes of `resource` when the asset is done. */
  keep<T extends Disposable>(resource: T): T;
}

export interface OutputFile {
  /** Appends, in call order. Large writes run on another thread: leave `data` alone until it settles. */
  write(data: Uint8Array | string): Promise<void>;
}

export interface FileOptions {
  /** People or Unity may change it (`.mat`, `.meta`), so the output has merged `existing()` into it. */
  editable?: boolean;
}

/** Files go to temporary names, and appear together once every output of the asset has succeeded. */
export interface OutputContext extends ReadContext, UnityContext {
  /** What each file's name starts with, such as `garden.ply`. */
  readonly name: string;
  /** The same below `out`, with forward slashes, such as `library/outdoor/garden.ply`. */
  readonly assetPath: string;
  /** The outputs that this task builds, with their options, so that one pass can serve several. */
  readonly requested: Readonly<Record<string, unknown>>;
  /** The `needs` of every output that this task builds, so that one pass can serve several. */
  readonly needs: ReadonlySet<string>;
  /** The line to the shared GPU worker; null unless the task has a picture. */
  readonly gpuPort: MessagePort | null;
  /** Reports when the GPU worker was busy for this output, in milliseconds since the epoch. */
  gpuSpan(start: number, end: number): void;

  create(suffix: string, options?: FileOptions): OutputFile;
  write(suffix: string, data: Uint8Array | string, options?: FileOptions): Promise<void>;
  /** Forgets a file that was created, so that it can be made again. */
  discard(suffix: string): Promise<void>;
  /** The file now in `out` under this suffix. */
  existing(suffix: string): Buffer | null;
  /** The Unity GUID for this suffix: that of its `.meta` in `out`, or else a stable hash. */
  guid(suffix: string): string;

  /** The JSON that this output last passed to `remember`, such as the base of a three-way merge. */
  readonly remembered: unknown;
  remember(value: unknown): void;
  addStats(fields: Record<string, unknown>): void;
}
