import { dirname } from 'node:path';
import { now } from '../../core/clock.ts';
import type { FileSearch, InputFile, NamedFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import { resolveTyped } from '../../core/paths.ts';
import type { MountedArchive } from '../../files/mounted-archive.ts';
import { bytesAt } from '../../formats/archive/archive.ts';
import { readError } from './diagnose.ts';
import { DiskQuestions } from './disk-questions.ts';
import { HashedFile } from './input-file.ts';
import type { Folders } from './task.ts';
import { confine, Footprint, type SharedResults, type Workspace } from './workspace.ts';

const MAX_WHOLE_FILE_BYTES = 2 ** 31 - 1;
const RESULTS_KEPT_PER_RUN = 4;

type Load<T> = (context: ReadContext) => T | Promise<T>;

export class RecordingContext implements ReadContext {
  readonly footprint = new Footprint();
  protected readonly folders: Folders;
  readonly #disk: DiskQuestions;

  constructor(protected readonly workspace: Workspace) {
    this.folders = workspace.memory.index.folders;
    this.#disk = new DiskQuestions(workspace, this.footprint);
  }

  read(path: string): Buffer {
    const file = this.#openMember(path) ?? this.#open(path);
    try {
      if (file.size > MAX_WHOLE_FILE_BYTES) {
        throw new AssetError('too-large', `${this.display(path)} is over the 2 GB limit for its format. Split it.`);
      }
      if (!(file instanceof HashedFile)) expectMemory('archive member', file.size);
      const bytes = this.stage('read', () => bytesAt(file, 0, file.size));
      if (file instanceof HashedFile) file.finish();
      return bytes;
    } finally {
      if (file instanceof HashedFile && !this.workspace.openFiles.has(path)) file.close();
    }
  }

  open(path: string): InputFile {
    return this.#openMember(path) ?? this.#keepOpen(path);
  }

  typeOf(path: string): 'file' | 'folder' | null {
    return (this.#archiveAt(dirname(path)) ?? this.#disk).typeOf(path);
  }

  findFiles(folder: string, search: FileSearch): string[] {
    const inside = this.#archiveAt(folder)?.findFiles(folder, search);
    return inside?.map(({ path }) => path) ?? this.#disk.findFiles(folder, search);
  }

  findGuid(folders: string[], typedGuid: string): string | null {
    const guid = typedGuid.toLowerCase();
    if (!folders.some((folder) => this.#archiveAt(folder))) return this.#disk.findGuid(folders, guid);
    return folders.map((folder) => this.#archiveAt(folder)?.findGuid(folder, guid)).find(Boolean) ?? null;
  }

  findPackage(path: string, guid: string): string | null {
    return (this.#archiveAt(dirname(path)) ?? this.#disk).findPackage(path, guid.toLowerCase()) ?? null;
  }

  findNamed(named: NamedFile): string | null {
    const inside = this.#archiveAt(named.folder)?.named.find(named)?.path;
    return inside ?? (this.workspace.memory.held ? null : this.#disk.findNamed(named));
  }

  archiveOf(folder: string): string | null {
    return this.#archiveAt(folder)?.root ?? null;
  }

  resolve(optionPath: string): string {
    const path = resolveTyped(this.folders.base, optionPath);
    confine(this.folders.root, path, optionPath);
    return path;
  }

  display(path: string): string {
    return this.#disk.display(path);
  }

  warn(code: string, message: string): void {
    this.footprint.warn(code, message);
  }

  stage<T>(name: string, work: () => T): T {
    const start = now();
    const end = (): unknown => this.workspace.spans.push({ name, start, end: now() });
    const result = work();
    if (result instanceof Promise) return result.finally(end) as T;
    end();
    return result;
  }

  once<T>(key: string, load: Load<T>): Promise<T> {
    return this.#share(this.workspace.results, key, load);
  }

  async oncePerRun<T>(key: string, load: Load<T>): Promise<T> {
    const { results } = this.workspace.memory;
    const shared = this.#share(results, key, async (context) => {
      const value = await load(context);
      await this.workspace.finishFiles();
      return value;
    });
    if (results.size > RESULTS_KEPT_PER_RUN) results.delete([...results.keys()][0]);
    return shared.catch((error) => {
      results.delete(key);
      throw error;
    });
  }

  keep<T extends Disposable>(resource: T): T {
    this.workspace.resources.push(resource);
    return resource;
  }

  async #share<T>(results: SharedResults, key: string, load: Load<T>): Promise<T> {
    let entry = results.get(key);
    if (!entry) {
      const context = new RecordingContext(this.workspace);
      entry = { value: (async () => load(context))(), footprint: context.footprint };
    }
    // The most recently used key goes last.
    results.delete(key);
    results.set(key, entry);
    try {
      return (await entry.value) as T;
    } finally {
      this.footprint.absorb(entry.footprint);
    }
  }

  /** All that is in an archive depends on the archive's file alone, so no question about it is recorded. */
  #archiveAt(folder: string): MountedArchive | undefined {
    const { index, held } = this.workspace.memory;
    if (held) return held.enter(folder);
    const path = index.fileAround(folder);
    return path && this.#disk.mayRead(path) ? this.workspace.mount(this.#keepOpen(path))?.enter(folder) : undefined;
  }

  #openMember(path: string): InputFile | undefined {
    const archive = this.#archiveAt(dirname(path));
    const member = archive?.open(path);
    if (archive && !member) {
      throw new AssetError('missing-file', `${this.display(path)} is missing. Export it with all that it needs.`);
    }
    return member && { ...member, path, read: async (into, position) => member.readSync(into, position) };
  }

  #keepOpen(path: string): HashedFile {
    const file = this.#open(path);
    this.workspace.openFiles.set(path, file);
    return file;
  }

  #open(path: string): HashedFile {
    const name = this.display(path);
    confine(this.folders.root, path, name);
    try {
      const file = this.workspace.openFiles.get(path) ?? new HashedFile(path, name);
      this.footprint.files.set(name, file.version);
      this.workspace.attempted.files.set(name, file.version);
      return file;
    } catch (error) {
      this.typeOf(path);
      throw readError(error, name);
    }
  }
}
