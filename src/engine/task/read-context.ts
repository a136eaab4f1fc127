import { resolve } from 'node:path';
import { now } from '../../core/clock.ts';
import type { FileSearch, InputFile, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { portablePath, resolveTyped } from '../../core/paths.ts';
import { readError } from './diagnose.ts';
import { HashedFile } from './input-file.ts';
import type { Answer, Folders, Query } from './task.ts';
import { confine, Footprint, type SharedResults, staysWithin, type Workspace } from './workspace.ts';

const MAX_WHOLE_FILE_BYTES = 2 ** 31 - 1;
const RESULTS_KEPT_PER_RUN = 4;

type Load<T> = (context: ReadContext) => T | Promise<T>;

export class RecordingContext implements ReadContext {
  readonly footprint = new Footprint();
  protected readonly folders: Folders;

  constructor(protected readonly workspace: Workspace) {
    this.folders = workspace.memory.index.folders;
  }

  read(path: string): Buffer {
    const file = this.#open(path);
    try {
      if (file.size > MAX_WHOLE_FILE_BYTES) {
        throw new AssetError('too-large', `${this.display(path)} is over the 2 GB limit for its format. Split it.`);
      }
      const bytes = Buffer.allocUnsafeSlow(file.size);
      this.stage('read', () => file.readSync(bytes, 0));
      file.finish();
      return bytes;
    } finally {
      if (!this.workspace.openFiles.has(path)) file.close();
    }
  }

  open(path: string): InputFile {
    const file = this.#open(path);
    this.workspace.openFiles.set(path, file);
    return file;
  }

  typeOf(path: string): 'file' | 'folder' | null {
    if (!this.#mayRead(path)) return null;
    return this.#ask({ ask: 'typeOf', path: this.display(path) }) as 'file' | 'folder' | null;
  }

  findFiles(folder: string, search: FileSearch): string[] {
    if (!this.#mayRead(folder)) return [];
    const found = this.#ask({ ask: 'findFiles', path: this.display(folder), search }) as string[];
    return found.map((path) => resolve(this.folders.base, path));
  }

  findGuid(folders: string[], guid: string): string | null {
    const paths = folders.filter((folder) => this.#mayRead(folder)).map((folder) => this.display(folder));
    const found = this.#ask({ ask: 'findGuid', paths, guid: guid.toLowerCase() }) as string | null;
    return found && resolve(this.folders.base, found);
  }

  resolve(optionPath: string): string {
    const path = resolveTyped(this.folders.base, optionPath);
    confine(this.folders.root, path, optionPath);
    return path;
  }

  display(path: string): string {
    return portablePath(this.folders.base, path) || '.';
  }

  warn(code: string, message: string): void {
    this.footprint.warnings.set(`${code}:${message}`, { code, message });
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

  #ask(query: Query): Answer {
    const key = JSON.stringify(query);
    const { queries } = this.workspace.attempted;
    const asked = queries.get(key) ?? { query, answer: this.workspace.memory.index.answer(query) };
    queries.set(key, asked);
    this.footprint.queries.set(key, asked);
    return asked.answer;
  }

  #mayRead(path: string): boolean {
    return this.folders.root === undefined || staysWithin(this.folders.root, path);
  }
}
