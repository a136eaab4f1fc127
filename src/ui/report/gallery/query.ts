import { RANKS } from '../../../avatar/rank.ts';
import { type Entry, RANK_PLATFORMS, type RankPlatform, rankPlatforms, searchable } from './entry.ts';

export interface Choice<Action> {
  label: string;
  action: Action;
}

export type Filter = (entry: Entry) => boolean;
type Order = (first: Entry, second: Entry) => number;

const collator = new Intl.Collator('en', { numeric: true });

const falling =
  (measure: (entry: Entry) => number): Order =>
  (first, second) =>
    measure(second) - measure(first);

const worstRank = (platform: RankPlatform): Choice<Order> => ({
  label: `Worst ${RANK_PLATFORMS[platform]} rank`,
  action: falling(({ model: { rank } }) => (rank ? RANKS.indexOf(rank[platform]) : -1)),
});

export const STATUSES: Choice<Filter>[] = [
  { label: 'All', action: () => true },
  { label: 'Failed', action: ({ status }) => status === 'failed' },
  { label: 'Warnings', action: ({ warnings }) => warnings.length > 0 },
  { label: 'Built', action: ({ status }) => status === 'built' },
  { label: 'Cached', action: ({ status }) => status === 'cached' },
];

/** One choice for each value that some asset has. */
export function valueChoices(
  entries: Entry[],
  all: string,
  read: (entry: Entry) => string | undefined,
): Choice<Filter>[] {
  const values = [...new Set(entries.flatMap((entry) => read(entry) ?? []))];
  return [
    { label: all, action: () => true },
    ...values.map((label): Choice<Filter> => ({ label, action: (entry) => read(entry) === label })),
  ];
}

/** Only the ranks that some asset has. */
export function rankChoices(entries: Entry[]): Choice<Filter>[] {
  const choices = rankPlatforms.flatMap((platform) =>
    RANKS.map(
      (rank): Choice<Filter> => ({
        label: `${RANK_PLATFORMS[platform]}: ${rank}`,
        action: ({ model }) => model.rank?.[platform] === rank,
      }),
    ),
  );
  return [{ label: 'Any rank', action: () => true }, ...choices.filter(({ action }) => entries.some(action))];
}

export function orderChoices(entries: Entry[]): Choice<Order>[] {
  return [
    { label: 'Job order', action: () => 0 },
    { label: 'Name', action: (first, second) => collator.compare(first.name, second.name) },
    { label: 'Largest', action: falling(({ bytes }) => bytes) },
    { label: 'Slowest', action: falling(({ buildMs }) => buildMs ?? 0) },
    { label: 'Newest', action: falling(({ builtAt }) => Date.parse(builtAt ?? '') || 0) },
    { label: 'Most warnings', action: falling(({ warnings }) => warnings.length) },
    ...(entries.some(({ model }) => model.rank) ? [worstRank('pc'), worstRank('mobile')] : []),
  ];
}

/** Passes the entries that hold every word. A rank's two words are one, so that "very poor" finds no other. */
export function searchFilter(search: string): Filter {
  const words = searchable(search).match(/(?:(?:pc|mobile) )?(?:very poor|excellent|good|medium|poor)\b|\S+/g) ?? [];
  return ({ searchText }) => words.every((word) => searchText.includes(word));
}

export const passing = (entries: Entry[], filters: Filter[]): Entry[] =>
  entries.filter((entry) => filters.every((filter) => filter(entry)));

/** Failures come first in any order. */
export function sorted(entries: Entry[], order: Order): Entry[] {
  const failedFirst = falling(({ status }) => Number(status === 'failed'));
  return entries.toSorted((first, second) => failedFirst(first, second) || order(first, second));
}
