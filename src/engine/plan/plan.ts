import { resolve } from 'node:path';
import { cached } from '../../core/cached.ts';
import type { Diagnostic } from '../../core/errors.ts';
import { fold, isWithin, portablePath } from '../../core/paths.ts';
import type { DiskIndex } from '../store/disk-index.ts';
import type { Asset } from '../task/task.ts';

export interface PlannedJob {
  name: string;
  /** Where its files go, relative to `out`: empty, or with a slash at the end. */
  folder: string;
  /** In bytes, for each platform. */
  budget?: number;
}

/** Every asset of a manifest or a conversion, whether or not it is up to date. */
export interface Plan {
  index: DiskIndex;
  /** The manifest's path from `out`, or null under `convert`. */
  origin: string | null;
  /** Whether a file at this path would be an input. */
  wants(path: string): boolean;
  /** One for each input. An input's further members are found as it is checked or built. */
  assets: Asset[];
  jobs: PlannedJob[];
  /** The assets that are already known to fail. */
  refused: Map<Asset, Diagnostic>;
  /** What each build of it tells the user first. */
  notices: string[];
}

export const unreadableNotices = ({ unreadable, folders }: DiskIndex): string[] =>
  [...unreadable].map(
    ([path, code]) => `Cannot look in ${portablePath(folders.base, path)} (${code}), so any inputs there are left out.`,
  );

/** Inputs that differ only in letter case would share their outputs on Windows, on macOS and in Unity. */
export function refuseNameClashes(assets: Asset[]): Plan['refused'] {
  const owners = new Map<string, Asset>();
  const refused: Plan['refused'] = new Map();
  for (const asset of assets) {
    const owner = owners.get(fold(asset.assetPath));
    if (!owner) owners.set(fold(asset.assetPath), asset);
    else {
      const message = `Its name differs from that of ${owner.input} only in letter case. Rename one.`;
      refused.set(asset, { code: 'name-clash', message });
    }
  }
  return refused;
}

/** The run's inputs below `out`, by each asset path whose outputs could have their names. Usually there are none. */
export function inputsInsideOut({ assets, index: { folders } }: Plan): Map<string, string[]> {
  const byAssetPath = new Map<string, string[]>();
  for (const path of assets.map(({ input }) => resolve(folders.base, input))) {
    if (!isWithin(folders.out, path)) continue;
    const inside = fold(portablePath(folders.out, path));
    for (const dot of inside.matchAll(/\.(?!.*\/)/g))
      cached(byAssetPath, inside.slice(0, dot.index), () => []).push(inside);
  }
  return byAssetPath;
}
