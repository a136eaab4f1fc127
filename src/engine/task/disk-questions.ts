import { dirname, resolve } from 'node:path';
import type { FileSearch, NamedFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { isWithin, portablePath } from '../../core/paths.ts';
import type { DiskIndex } from '../store/disk-index.ts';
import type { Answer, Query } from '../store/queries.ts';
import { type Footprint, staysWithin, type Workspace } from './workspace.ts';

const OUTSIDE_FOLDER = 'outside-folder';

/** A context's questions about the disk. Each is recorded with its answer, and none sees past `--root`. */
export class DiskQuestions {
  readonly #index: DiskIndex;

  constructor(
    private readonly workspace: Workspace,
    private readonly footprint: Footprint,
  ) {
    this.#index = workspace.memory.index;
  }

  typeOf(path: string): 'file' | 'folder' | null {
    if (!this.mayRead(path)) return null;
    return this.#ask({ ask: 'typeOf', path: this.display(path) }) as 'file' | 'folder' | null;
  }

  findFiles(folder: string, search: FileSearch): string[] {
    if (!this.mayRead(folder)) return [];
    const index = this.#index;
    return (this.#ask({ ask: 'findFiles', path: this.display(folder), search }) as string[])
      .map((name) => resolve(index.folders.base, name))
      .filter((path) => {
        if (isWithin(index.realPathOf(folder), index.realPathOf(path)) || !index.typeOf(path)) return true;
        // A link has brought it in.
        const named = { folder, names: [portablePath(folder, path)], isImage: false };
        return this.#pathOrWarning(this.#askNamed(named)) === path;
      });
  }

  findGuid(folders: string[], guid: string): string | null {
    const paths = folders.filter((folder) => this.mayRead(folder)).map((folder) => this.display(folder));
    return this.#pathOrWarning(this.#ask({ ask: 'findGuid', paths, guid }));
  }

  findPackage(path: string, guid: string): string | null {
    return this.#pathOf(this.#ask({ ask: 'findPackage', path: this.display(path), guid }));
  }

  findNamed(named: NamedFile): string | null {
    const answer = this.#askNamed(named);
    const refusal = this.#refusalOf(answer);
    if (refusal) throw new AssetError(OUTSIDE_FOLDER, refusal);
    return this.#pathOf(answer);
  }

  display(path: string): string {
    return portablePath(this.#index.folders.base, path) || '.';
  }

  mayRead(path: string): boolean {
    const { root } = this.#index.folders;
    return root === undefined || staysWithin(root, path);
  }

  #askNamed({ folder, names, isImage }: NamedFile): Answer {
    return this.#ask({ ask: 'findNamed', path: this.display(folder), names, isImage });
  }

  #ask(query: Query): Answer {
    const key = JSON.stringify(query);
    const { queries } = this.workspace.attempted;
    const asked = queries.get(key) ?? { query, answer: this.#index.answer(query) };
    queries.set(key, asked);
    this.footprint.queries.set(key, asked);
    return asked.answer;
  }

  #pathOf(answer: Answer): string | null {
    const path = typeof answer === 'string' ? resolve(this.#index.folders.base, answer) : null;
    return path && this.mayRead(path) ? path : null;
  }

  #pathOrWarning(answer: Answer): string | null {
    const refusal = this.#refusalOf(answer);
    if (refusal) this.footprint.warn(OUTSIDE_FOLDER, refusal);
    return this.#pathOf(answer);
  }

  /** What to say of a file that was found out of reach. */
  #refusalOf(answer: Answer): string | null {
    const path = Array.isArray(answer) && this.#pathOf(answer[0]);
    if (!path) return null;
    const folder = this.display(dirname(this.#index.realPathOf(path)));
    return (
      `${this.display(path)} leads out of the input's own folders, so it is not read. If you trust it, ` +
      `add ${JSON.stringify(folder)} to "allow" in the manifest, or pass --allow with that folder.`
    );
  }
}
