import { RANKS } from '../../../avatar/rank.ts';
import type { ModelStats, RankStats } from '../../../avatar/stats.ts';
import type { About } from '../../../data/model/character.ts';
import { element } from './element.ts';
import { RANK_PLATFORMS, type RankPlatform, rankPlatforms } from './entry.ts';
import { diagnosticList } from './notes.ts';

/** Release 0.1.0's records name only the statistics, such as `materialSlots`. */
function reasonsOf(rank: RankStats, platform: RankPlatform): string[] {
  const inWords = (name: string): string => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return rank.limits?.[platform].map(({ text }) => text) ?? rank[`${platform}LimitedBy`]?.map(inWords) ?? [];
}

function rankLine(rank: RankStats, platform: RankPlatform): HTMLElement {
  const className = `rank rank-${RANKS.indexOf(rank[platform])}`;
  const badge = element('span', { className }, `${RANK_PLATFORMS[platform]} `, element('b', {}, rank[platform]));
  return element('p', { className: 'ranks' }, badge, ` ${reasonsOf(rank, platform).join('. ')}`);
}

/** The address comes from the avatar's file, so only a web one becomes a link. */
function licenceOf({ title, authors, licence, licenceUrl = '', restrictions }: About): HTMLElement {
  const credit = [title, authors.length > 0 && `by ${authors.join(', ')}`].filter(Boolean).join(' ');
  const terms = /^https?:\/\//i.test(licenceUrl)
    ? element('a', { href: licenceUrl, rel: 'noreferrer' }, licence)
    : licence;
  return element(
    'div',
    { className: 'licence' },
    element('p', {}, credit && `${credit} · `, terms),
    restrictions.length > 0 && element('p', { className: 'restrictions' }, restrictions.join(' ')),
  );
}

/** An avatar's ranks with their reasons, what would stop its upload, and its licence. */
export function avatarFacts({ rank, blockers, about }: Partial<ModelStats>): (HTMLElement | undefined)[] {
  const stops = rankPlatforms.flatMap((platform) =>
    (blockers?.[platform] ?? []).map(({ message }) => ({
      code: `${RANK_PLATFORMS[platform]} upload blocked`,
      message,
    })),
  );
  return [
    ...(rank ? rankPlatforms.map((platform) => rankLine(rank, platform)) : []),
    ...(rank?.notes ?? []).map(({ message }) => element('p', { className: 'aside' }, message)),
    ...diagnosticList(stops, 'blocker', 'blockers'),
    about && licenceOf(about),
  ];
}
