import type { Gallery } from '../../../core/report.ts';
import { cardOf } from './card.ts';
import { element } from './element.ts';
import { type Entry, entryOf } from './entry.ts';
import { formatBytes, formatCount, formatDate } from './format.ts';
import styles from './gallery.css';
import { type Choice, jobChoices, orderChoices, rankChoices, STATUSES, select } from './query.ts';
import { runSummary, troublesOf } from './runs.ts';

/** Cards are added this many at a time, as the end of the list comes near. */
const BATCH = 48;

const gallery: Gallery = JSON.parse(document.getElementById('report')?.textContent ?? '');
const entries = gallery.assets.map(entryOf);
/** The view is kept in the address, so that it survives a reload after the next run. */
const saved = new URLSearchParams(location.hash.slice(1));

function heading(): HTMLElement {
  const facts = [
    formatCount(entries.length, 'assets'),
    formatBytes(entries.reduce((sum, { bytes }) => sum + bytes, 0)),
    `as of ${formatDate(gallery.time)}`,
  ];
  return element(
    'header',
    {},
    element('h1', {}, 'vrkiln'),
    element('p', {}, `${facts.join(' · ')} · `, element('a', { href: 'report.json' }, 'report.json')),
    ...gallery.runs.map(runSummary),
  );
}

function statusButtons(): HTMLElement {
  const wanted = STATUSES.find(({ label }) => label === saved.get('status')) ?? STATUSES[0];
  const buttons = STATUSES.map(({ label, action }) => {
    const count = entries.filter(action).length;
    const input = element('input', { type: 'radio', name: 'status', value: label, checked: label === wanted.label });
    const className = count > 0 ? label.toLowerCase() : 'none';
    return element('label', { className }, input, `${label} `, element('b', {}, count.toLocaleString('en')));
  });
  return element('div', { className: 'statuses', role: 'radiogroup', ariaLabel: 'Status' }, ...buttons);
}

function menu<Action>(name: string, choices: Choice<Action>[]): { input: HTMLSelectElement; chosen(): Action } {
  const options = choices.map(({ label }) =>
    element('option', { value: label, selected: label === saved.get(name) }, label),
  );
  const input = element('select', { name, ariaLabel: name, hidden: choices.length < 2 }, ...options);
  return { input, chosen: () => choices[input.selectedIndex].action };
}

const search = element('input', {
  type: 'search',
  name: 'search',
  value: saved.get('search') ?? '',
  placeholder: 'Search names and messages',
  ariaLabel: 'Search',
});
const job = menu('job', jobChoices(entries));
const rank = menu('rank', rankChoices(entries));
const sort = menu('sort', orderChoices(entries));
const form = element('form', {}, statusButtons(), search, job.input, rank.input, sort.input);
const cards = element('main', {});
const tally = element('p', { className: 'tally', role: 'status' });
let matches: Entry[] = [];

const nearEnd = new IntersectionObserver(
  (changes) => {
    if (changes.some(({ isIntersecting }) => isIntersecting)) showMore();
  },
  { rootMargin: '1500px' },
);

function showMore(): void {
  cards.append(...matches.slice(cards.childElementCount, cards.childElementCount + BATCH).map(cardOf));
  // Observing anew reports again, in case the end is still in view.
  nearEnd.disconnect();
  if (cards.childElementCount < matches.length) nearEnd.observe(tally);
}

function showMatches(): void {
  const status = STATUSES.find(({ label }) => label === new FormData(form).get('status')) ?? STATUSES[0];
  matches = select(entries, search.value, [status.action, job.chosen(), rank.chosen()], sort.chosen());
  tally.textContent = `${matches.length.toLocaleString('en')} of ${formatCount(entries.length, 'assets')}`;
  cards.replaceChildren();
  showMore();
}

form.addEventListener('submit', (event) => event.preventDefault());
form.addEventListener('input', () => {
  showMatches();
  scrollTo(0, 0);
  history.replaceState(null, '', `#${new URLSearchParams([...new FormData(form)] as string[][])}`);
});

const failures = entries.filter(({ status }) => status === 'failed').length;
const calm =
  gallery.runs.flatMap(troublesOf).length > 0 ? 'a run needs attention' : formatCount(entries.length, 'assets');
document.title = `vrkiln: ${failures > 0 ? `${failures} failed` : calm}`;
document.head.append(element('style', {}, styles));
document.body.append(heading(), form, cards, tally);
showMatches();
