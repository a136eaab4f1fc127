import { basename, dirname, join, resolve } from 'node:path';
import { cached } from '../../core/cached.ts';
import { fold } from '../../core/paths.ts';
import { realPath } from '../../core/real-path.ts';
import { hashFile } from '../store/hash-file.ts';
import type { Held } from '../store/holdings.ts';
import { guidSeedOf, originsOf, sourceOf } from '../store/ownership.ts';
import { statOf } from '../store/stamps.ts';
import { type Asset, type AssetRecord, type FileVersion, type Folders, STATS_STEP } from '../task/task.ts';

export interface Candidate extends Held {
  source: string;
}

function groupBy<Key>(candidates: Iterable<Candidate>, keyOf: (candidate: Candidate) => Key): Map<Key, Candidate[]> {
  const groups = new Map<Key, Candidate[]>();
  for (const candidate of candidates) cached(groups, keyOf(candidate), () => []).push(candidate);
  return groups;
}

const isSamePlace = (a: string, b: string): boolean =>
  a === b || Boolean(statOf(a) && statOf(b) && realPath(a) === realPath(b));

const isConverted = (record: AssetRecord): boolean => originsOf(record).every((origin) => origin === null);

export const isSameJob = (asset: Asset, { record }: Held): boolean =>
  fold(record.job) === fold(asset.job) && isConverted(record) === (asset.origin === null);

/** What tells an input's content: itself or, for a folder, the largest file that was read of it. `path` is below the input. */
function landmarkOf({ input, steps }: AssetRecord): FileVersion | undefined {
  const [largest] = Object.values(steps)
    .flatMap(({ dependencies }) => dependencies.files)
    .filter(({ path }) => path === input || path.startsWith(`${input}/`))
    .sort((a, b) => b.bytes - a.bytes);
  return largest && { ...largest, path: largest.path.slice(input.length + 1) };
}

/** Pairs inputs with the records that they left under other names, from the surest sign to the least. */
export class Recognition {
  readonly found = new Map<Asset, Candidate>();
  readonly #free: Set<Candidate>;
  readonly #byName: Map<string, Candidate[]>;

  constructor(
    private readonly strays: Asset[],
    records: Held[],
    private readonly folders: Folders,
  ) {
    this.#free = new Set(records.map((held) => ({ ...held, source: sourceOf(held.record, folders) })));
    this.#byName = groupBy(this.#free, ({ source }) => fold(basename(source)));
  }

  async run(signal?: AbortSignal): Promise<Map<Asset, Candidate>> {
    this.#pairNamesakes((asset, path, candidate) => isSameJob(asset, candidate) && candidate.source === path);
    this.#pairNamesakes((asset, path, candidate) => isSameJob(asset, candidate) && isSamePlace(candidate.source, path));
    this.#pairNamesakes((asset, path, candidate) => candidate.source === path && this.#mayTake(asset, candidate));
    // Under `convert` a seed holds the input's whole path, which outlasts a move of `out`.
    this.#pairNamesakes(
      (asset, _, candidate) =>
        asset.origin === null && guidSeedOf(candidate.record) === asset.guidSeed && this.#mayTake(asset, candidate),
    );
    this.#pairNamesakes((asset, _, candidate) => this.#hasOutMoved(asset, candidate));
    await this.#pairByContent(signal);
    // An input that changed as its folder moved is known by the company that it keeps.
    const step = (from: string, to: string): string => `${dirname(from)}\0${dirname(to)}`;
    const moves = new Set([...this.found].map(([asset, { source }]) => step(source, this.#pathOf(asset))));
    this.#pairNamesakes(
      (asset, path, candidate) => moves.has(step(candidate.source, path)) && this.#mayTake(asset, candidate),
    );
    return this.found;
  }

  get #unpaired(): Asset[] {
    return this.strays.filter((asset) => !this.found.has(asset));
  }

  #pathOf({ input }: Asset): string {
    return resolve(this.folders.base, input);
  }

  #pair(asset: Asset, candidate: Candidate | undefined): void {
    if (candidate && this.#free.delete(candidate)) this.found.set(asset, candidate);
  }

  #pairNamesakes(fits: (asset: Asset, path: string, candidate: Candidate) => boolean): void {
    for (const asset of this.#unpaired) {
      const path = this.#pathOf(asset);
      const namesakes = this.#byName.get(fold(basename(path))) ?? [];
      this.#pair(
        asset,
        namesakes.find((candidate) => this.#free.has(candidate) && fits(asset, path, candidate)),
      );
    }
  }

  /** No one else can still want it, and it holds something that this asset makes. */
  #mayTake(asset: Asset, candidate: Candidate): boolean {
    const { record, source } = candidate;
    if (asset.origin === null) return isConverted(record) && !statOf(source);
    const isOwnOrGone = (origin: string | null): boolean =>
      origin === asset.origin || (origin !== null && !statOf(resolve(this.folders.out, origin)));
    const sharesOutput = asset.steps.some(({ output }) => output !== STATS_STEP && record.steps[output]);
    return originsOf(record).every(isOwnOrGone) && (sharesOutput || isSameJob(asset, candidate));
  }

  /** Records lead to their manifest from `out`, so after `out` is moved they climb too far, or not far enough. */
  #hasOutMoved(asset: Asset, candidate: Candidate): boolean {
    const descent = (origin: string | null): string => `/${origin}`.replace(/^(\/\.\.(?=\/))+/, '');
    const [before, after] = [originsOf(candidate.record)[0], asset.origin].map(descent);
    const isSameInput = asset.origin !== null && isSameJob(asset, candidate) && candidate.record.input === asset.input;
    return isSameInput && (before.endsWith(after) || after.endsWith(before)) && this.#mayTake(asset, candidate);
  }

  async #pairByContent(signal?: AbortSignal): Promise<void> {
    const landmarks = new Map([...this.#free].map((candidate) => [candidate, landmarkOf(candidate.record)]));
    const bySize = groupBy(
      this.#free,
      (candidate) => `${landmarks.get(candidate)?.path}:${landmarks.get(candidate)?.bytes}`,
    );
    const inners = new Set([...landmarks.values()].flatMap((landmark) => landmark?.path ?? []));
    const twins = new Map<Asset, Candidate[]>();
    for (const asset of this.#unpaired) {
      for (const inner of statOf(this.#pathOf(asset))?.isDirectory() ? inners : ['']) {
        const file = join(this.#pathOf(asset), inner);
        const stats = statOf(file);
        const sized = (stats?.isFile() && bySize.get(`${inner}:${stats.size}`)) || [];
        if (!sized.some((candidate) => this.#mayTake(asset, candidate))) continue;
        const hash = await hashFile(file, signal).catch(() => null);
        signal?.throwIfAborted();
        cached(twins, asset, () => []).push(...sized.filter((candidate) => landmarks.get(candidate)?.hash === hash));
      }
    }
    // Among copies of one file, each goes to the one that kept its path, or else its name.
    const keys = [(input: string) => input, (input: string) => basename(input), () => ''];
    for (const keyOf of keys) {
      for (const asset of this.#unpaired) {
        const fits = (candidate: Candidate): boolean =>
          this.#free.has(candidate) &&
          keyOf(candidate.record.input) === keyOf(asset.input) &&
          this.#mayTake(asset, candidate);
        this.#pair(asset, twins.get(asset)?.find(fits));
      }
    }
  }
}
