import type { ModelStats } from '../../../avatar/stats.ts';
import { type AssetState, type OutputReport, PLATFORM_NAMES, titleOf } from '../../../core/report.ts';

/** VRChat ranks avatars for these. */
export const RANK_PLATFORMS = { pc: 'PC', mobile: 'Mobile' };

export type RankPlatform = keyof typeof RANK_PLATFORMS;

export const rankPlatforms = Object.keys(RANK_PLATFORMS) as RankPlatform[];

export interface Pictures {
  still?: OutputReport;
  /** A capture as it was trained, from the same camera as `still`. */
  source?: OutputReport;
  turntable?: OutputReport;
}

/** An asset, with what searching and sorting need worked out once. */
export interface Entry extends AssetState {
  /** The same from one run to the next. */
  key: string;
  name: string;
  bytes: number;
  model: Partial<ModelStats>;
  pictures: Pictures;
  searchText: string;
}

const KATAKANA_ABOVE_HIRAGANA = 0x60;

/** Letter case, width, Unicode form and the kind of kana do not matter to a search. */
export const searchable = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - KATAKANA_ABOVE_HIRAGANA));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const urlOf = ({ path }: OutputReport): string => path.split('/').map(encodeURIComponent).join('/');

function picturesOf(outputs: OutputReport[]): Pictures {
  const [portrait, png, turntable] = ['portrait', 'png', 'turntable'].map((kind) =>
    outputs.find((output) => output.kind === kind),
  );
  return { still: portrait ?? png, source: outputs.find(({ path }) => path.endsWith('.source.webp')), turntable };
}

export function entryOf(asset: AssetState): Entry {
  const { job, input, member, stats, outputs, warnings, error } = asset;
  const model = stats as Partial<ModelStats>;
  const { rank, about, blockers } = model;
  const diagnostics = [...warnings, ...(error ? [error] : []), ...Object.values(blockers ?? {}).flat()];
  const words = [
    [job, input, member, stats.kind, stats.format, about?.title, about?.authors, about?.licence],
    rank && rankPlatforms.map((platform) => `${RANK_PLATFORMS[platform]} ${rank[platform]}`),
    Object.keys(stats.platforms ?? {}).map((platform) => PLATFORM_NAMES[platform as keyof typeof PLATFORM_NAMES]),
    [...new Set(outputs.flatMap(({ kind, path }) => [kind, path.slice(path.lastIndexOf('.'))]))],
    diagnostics.map(({ code, message }) => [code, message]),
  ];
  return {
    ...asset,
    key: `${job}/${titleOf(asset)}`,
    name: titleOf({ input: nameOf(input), member }),
    bytes: outputs.reduce((sum, { bytes }) => sum + bytes, 0),
    model,
    pictures: picturesOf(outputs),
    searchText: searchable(words.flat(2).join('\n')),
  };
}
