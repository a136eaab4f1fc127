import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Diagnostic } from '../../core/errors.ts';
import type { Member } from '../task/task.ts';
import { failuresFolder } from './layout.ts';
import { namesBelow, readJson } from './records.ts';
import { removeWithEmptyFolders } from './remove.ts';

/** An asset's last failure. It is kept apart from its record, which describes the last good files. */
export interface Failure {
  job: string;
  input: string;
  member?: string;
  /** As in a record. */
  source: string;
  origin: string | null;
  error: Diagnostic;
  /** In ISO 8601. */
  time: string;
  /** For an input that has never been built: the assets of its job that were gone when it came. */
  mayReplace?: string[];
  /** As in a record, which a first member that has never been built lacks. */
  members?: Member[];
}

/** The assets of one output folder whose last build failed, by asset path. */
export class Failures {
  readonly all = new Map<string, Failure>();
  readonly #folder: string;

  constructor(private readonly out: string) {
    this.#folder = failuresFolder(out);
    for (const assetPath of namesBelow(this.#folder)) {
      const failure = readJson<Failure | null>(this.#pathOf(assetPath));
      if (failure?.error) this.all.set(assetPath, failure);
    }
  }

  set(assetPath: string, failure: Failure): void {
    this.all.set(assetPath, failure);
    this.#tryTo(() => {
      mkdirSync(dirname(this.#pathOf(assetPath)), { recursive: true });
      writeFileSync(this.#pathOf(assetPath), JSON.stringify(failure));
    });
  }

  clear(assetPath: string): void {
    if (this.all.delete(assetPath)) this.#tryTo(() => removeWithEmptyFolders(this.#pathOf(assetPath), this.out));
  }

  #pathOf(assetPath: string): string {
    return `${join(this.#folder, assetPath)}.json`;
  }

  #tryTo(change: () => void): void {
    try {
      change();
    } catch {
      // A full disk may be why the asset failed. This run still reports it, and the next tries it again.
    }
  }
}
