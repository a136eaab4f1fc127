import type { Rank } from '../../../avatar/rank.ts';
import { type AssetState, titleOf } from '../../../core/report.ts';

export const PLATFORMS = { pc: 'PC', mobile: 'Mobile' };

export type Platform = keyof typeof PLATFORMS;

/** VRChat's performance rank on each platform, and the statistics that set it. */
export type Ranks = Record<Platform, Rank> & Partial<Record<`${Platform}LimitedBy`, string[]>>;

/** An asset, with what searching and sorting need worked out once. */
export interface Entry extends AssetState {
  name: string;
  bytes: number;
  ranks: Ranks | undefined;
  searchText: string;
}

/** Letter case, width and Unicode form do not matter to a search. */
export const searchable = (text: string): string => text.normalize('NFKC').toLowerCase();

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function entryOf(asset: AssetState): Entry {
  const { job, input, member, stats, outputs, warnings, error } = asset;
  const diagnostics = [...warnings, ...(error ? [error] : [])].flatMap(({ code, message }) => [code, message]);
  return {
    ...asset,
    name: titleOf({ input: nameOf(input), member }),
    bytes: outputs.reduce((sum, { bytes }) => sum + bytes, 0),
    ranks: stats.rank as Ranks | undefined,
    searchText: searchable([job, input, member, stats.kind, stats.format, ...diagnostics].join('\n')),
  };
}
