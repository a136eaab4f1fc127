import { posix } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { fold, withForwardSlashes } from '../../core/paths.ts';
import type { Asset } from '../task/task.ts';
import { compileGlob } from './glob.ts';

export interface Shard {
  /** From 1 to `count`. */
  index: number;
  count: number;
}

/** Each glob is tried on an asset's input, its file name, its job, and its name below `out`. A folder takes all below it. */
function matching(assets: Asset[], globs: string[]): Asset[] {
  const chosen = new Set<Asset>();
  for (const typed of globs) {
    const glob = posix.normalize(withForwardSlashes(typed));
    const test = compileGlob(glob);
    const asFolder = fold(posix.join(glob, '/'));
    const matches = assets.filter(({ input, job, assetPath }) =>
      [input, posix.basename(input), job, assetPath].some(
        (name) => `${fold(name)}/`.startsWith(asFolder) || test(name),
      ),
    );
    if (matches.length === 0) throw new UsageError(`--only "${typed}" matches no input and no job.`);
    for (const asset of matches) chosen.add(asset);
  }
  return assets.filter((asset) => chosen.has(asset));
}

/** An asset's shard comes from its own name alone, so adding one moves no other. */
async function inShard(assets: Asset[], { index, count }: Shard): Promise<Asset[]> {
  const { hashText } = await import('../store/hash.ts');
  const shardOf = ({ job, input }: Asset): number =>
    Number.parseInt(hashText(fold(`${job}\0${input}`)).slice(0, 12), 16) % count;
  return assets.filter((asset) => shardOf(asset) === index - 1);
}

export async function selectAssets(assets: Asset[], only: string[] = [], shard?: Shard): Promise<Asset[]> {
  const chosen = only.length > 0 ? matching(assets, only) : assets;
  return shard ? inShard(chosen, shard) : chosen;
}
