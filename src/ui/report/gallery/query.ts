import { RANKS } from '../../../avatar/rank.ts';
import { type Entry, PLATFORMS, type Platform, searchable } from './entry.ts';

export interface Choice<Action> {
  label: string;
  action: Action;
}

type Filter = (entry: Entry) => boolean;
type Order = (first: Entry, second: Entry) => number;

const collator = new Intl.Collator('en', { numeric: true });

const falling =
  (measure: (entry: Entry) => number): Order =>
  (first, second) =>
    measure(second) - measure(first);

const worstRank = (platform: Platform): Choice<Order> => ({
  label: `Worst ${PLATFORMS[platform]} rank`,
  action: falling(({ ranks }) => (ranks ? RANKS.indexOf(ranks[platform]) : -1)),
});

export const STATUSES: Choice<Filter>[] = [
  { label: 'All', action: () => true },
  { label: 'Failed', action: ({ status }) => status === 'failed' },
  { label: 'Warnings', action: ({ warnings }) => warnings.length > 0 },
  { label: 'Built', action: ({ status }) => status === 'built' },
  { label: 'Cached', action: ({ status }) => status === 'cached' },
];

export function jobChoices(entries: Entry[]): Choice<Filter>[] {
  const jobs = [...new Set(entries.map(({ job }) => job))];
  return [
    { label: 'All jobs', action: () => true },
    ...jobs.map((name): Choice<Filter> => ({ label: name, action: ({ job }) => job === name })),
  ];
}

/** Only the ranks that some asset has. */
export function rankChoices(entries: Entry[]): Choice<Filter>[] {
  const choices = (Object.keys(PLATFORMS) as Platform[]).flatMap((platform) =>
    RANKS.map(
      (rank): Choice<Filter> => ({
        label: `${PLATFORMS[platform]}: ${rank}`,
        action: ({ ranks }) => ranks?.[platform] === rank,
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
    ...(entries.some(({ ranks }) => ranks) ? [worstRank('pc'), worstRank('mobile')] : []),
  ];
}

/** The entries that hold every word of `search` and pass every filter. Failures come first in any order. */
export function select(entries: Entry[], search: string, filters: Filter[], order: Order): Entry[] {
  const words = searchable(search).split(/\s+/);
  const failedFirst = falling(({ status }) => Number(status === 'failed'));
  return entries
    .filter(
      (entry) => filters.every((filter) => filter(entry)) && words.every((word) => entry.searchText.includes(word)),
    )
    .sort((first, second) => failedFirst(first, second) || order(first, second));
}
