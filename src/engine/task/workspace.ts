import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { cached } from '../../core/cached.ts';
import { AssetError, type Diagnostic } from '../../core/errors.ts';
import { isWithin } from '../../core/paths.ts';
import { MountedArchive } from '../../files/mounted-archive.ts';
import type { DiskIndex } from '../store/disk-index.ts';
import { statOf } from '../store/stamps.ts';
import type { HashedFile } from './input-file.ts';
import type { Dependencies, FileVersion, Span } from './task.ts';

/** What one piece of work read and warned of. */
export class Footprint {
  readonly files = new Map<string, FileVersion>();
  readonly queries = new Map<string, Dependencies['queries'][number]>();
  readonly warnings = new Map<string, Diagnostic>();

  warn(code: string, message: string): void {
    this.warnings.set(`${code}:${message}`, { code, message });
  }

  absorb(other: Footprint): void {
    for (const [key, file] of other.files) this.files.set(key, file);
    for (const [key, query] of other.queries) this.queries.set(key, query);
    for (const [key, warning] of other.warnings) this.warnings.set(key, warning);
  }

  get dependencies(): Dependencies {
    return { files: [...this.files.values()], queries: [...this.queries.values()] };
  }
}

export type SharedResults = Map<string, { value: Promise<unknown>; footprint: Footprint }>;

/** What a worker keeps from one asset of a run to the next. */
export interface RunMemory {
  index: DiskIndex;
  results: SharedResults;
  /** The Unity project around `out`, once it has been looked for. Empty if there is none. */
  project?: string;
  /** The last input that was an archive, since its other members are likely to come next. */
  lastMount?: Mount;
  /** Files in memory that stand in for the whole disk. */
  held?: MountedArchive;
}

/** An archive's index, which reads through whichever task has its file open. */
class Mount {
  readonly archive: MountedArchive | null;

  constructor(public file: HashedFile) {
    this.archive = MountedArchive.of(file.path, {
      size: file.size,
      readSync: (into, position) => this.file.readSync(into, position),
    });
  }
}

/** Whether `path`, with links followed as far as it exists, lies below `root`. */
export function staysWithin(root: string, path: string): boolean {
  let existing = path;
  while (!statOf(existing) && dirname(existing) !== existing) existing = dirname(existing);
  return isWithin(realpathSync(root), realpathSync(existing));
}

export function confine(root: string | undefined, path: string, shownAs: string): void {
  if (root === undefined || staysWithin(root, path)) return;
  throw new AssetError('outside-root', `${shownAs} is outside --root. Move it below the root, or widen the root.`);
}

/** All that one task holds open, shared by its contexts. */
export class Workspace {
  readonly results: SharedResults = new Map();
  /** By path: a file is opened once, so that it is hashed once. */
  readonly openFiles = new Map<string, HashedFile>();
  readonly resources: Disposable[] = [];
  readonly spans: Span[] = [];
  /** Everything that any context of the task read, whether or not its work succeeded. */
  readonly attempted = new Footprint();
  readonly #mounts = new Map<string, Mount>();

  constructor(readonly memory: RunMemory) {}

  /** Null for a file that is no archive. */
  mount(file: HashedFile): MountedArchive | null {
    return cached(this.#mounts, file.path, () => {
      const { lastMount } = this.memory;
      const { stamp } = file.version;
      if (stamp && lastMount?.file.path === file.path && lastMount.file.version.stamp === stamp) {
        file.version.hash ||= lastMount.file.version.hash;
        return Object.assign(lastMount, { file });
      }
      const mount = new Mount(file);
      if (this.#mounts.size === 0) this.memory.lastMount = mount;
      return mount;
    }).archive;
  }

  async finishFiles(): Promise<void> {
    for (const file of this.openFiles.values()) {
      await file.settled();
      file.finish();
    }
  }

  /** Waits for reads first: they may be filling an arena that the next task would reuse. */
  async close(): Promise<void> {
    for (const file of this.openFiles.values()) {
      await file.settled();
      file.close();
    }
    for (const resource of this.resources.reverse()) resource[Symbol.dispose]();
  }
}
