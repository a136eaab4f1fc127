import { fold } from '../../core/paths.ts';
import type { AssetRecord } from '../task/task.ts';
import { recordPath, recordsFolder } from './layout.ts';
import { namesBelow, readRecord } from './records.ts';
import { isSameFile } from './stamps.ts';

export interface Held {
  assetPath: string;
  record: AssetRecord;
}

/** The records of one output folder, whoever made them. Each is read once, when it is first asked for. */
export class Holdings {
  readonly #records = new Map<string, AssetRecord | undefined>();
  readonly #assetPaths: Set<string>;
  /** Where the disk ignores letter case, a record answers to any spelling. */
  #folded: Set<string> | undefined;

  constructor(readonly out: string) {
    this.#assetPaths = new Set(namesBelow(recordsFolder(out)));
  }

  get(assetPath: string): AssetRecord | undefined {
    if (!this.#records.has(assetPath) && this.#mayHave(assetPath)) {
      this.#records.set(assetPath, readRecord(this.out, assetPath));
    }
    return this.#records.get(assetPath);
  }

  /** Notes a record that has just been written, or deleted. */
  set(assetPath: string, record: AssetRecord | undefined): void {
    this.#records.set(assetPath, record);
    this.#assetPaths.add(assetPath);
  }

  /** Every record but those of these assets. */
  except(assets: { assetPath: string }[]): Held[] {
    const known = new Set(assets.map(({ assetPath }) => assetPath));
    const others = [...this.#assetPaths].filter((assetPath) => !known.has(assetPath));
    if (others.length === 0) return [];
    const spellings = new Map([...known].map((assetPath) => [fold(assetPath), assetPath]));
    return others.sort().flatMap((assetPath) => {
      const twin = spellings.get(fold(assetPath));
      const isRespelt = twin !== undefined && isSameFile(recordPath(this.out, twin), recordPath(this.out, assetPath));
      const record = isRespelt ? undefined : this.get(assetPath);
      return record ? { assetPath, record } : [];
    });
  }

  #mayHave(assetPath: string): boolean {
    if (this.#assetPaths.has(assetPath)) return true;
    this.#folded ??= new Set([...this.#assetPaths].map(fold));
    return this.#folded.has(fold(assetPath));
  }
}
