import type { Gallery } from '../../../core/report.ts';
import { formatSize } from '../../../core/sizes.ts';
import { CardList, type Place } from './card-list.ts';
import { Controls } from './controls.ts';
import { element } from './element.ts';
import { type Entry, entryOf } from './entry.ts';
import { formatCount, formatDate } from './format.ts';
import styles from './gallery.css';
import { Lightbox } from './lightbox.ts';
import { runSummary, troublesOf } from './runs.ts';

/** Safari refuses more than 100 changes of history in half a minute. */
const SAVE_AFTER_MS = 150;

/** What the history keeps beside the address, for Back and for a reload. */
interface Visit {
  place?: Place;
  /** The entry before this one is the list, without the picture. */
  isOverList?: boolean;
}

const gallery: Gallery = JSON.parse(document.getElementById('report')?.textContent ?? '');
const entries = gallery.assets.map(entryOf);
const controls = new Controls(entries);
const list = new CardList(openPicture);
const lightbox = new Lightbox(movePicture, closePicture);
let listed: string | undefined;

function heading(): HTMLElement {
  const facts = [
    formatCount(entries.length, 'assets'),
    formatSize(entries.reduce((sum, { bytes }) => sum + bytes, 0)),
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

const visit = (): Visit => history.state ?? {};

const addressOf = (picture?: Entry): string =>
  `#${new URLSearchParams([...controls.state, ...(picture ? [['open', picture.key]] : [])])}`;

function savePlace(): void {
  history.replaceState({ ...visit(), place: list.place }, '');
}

/** Brings the page into line with the address, whoever changed that. */
function follow(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  controls.state = address;
  if (listed !== String(controls.state)) {
    listed = String(controls.state);
    list.show(controls.select());
    list.tally.textContent = `${list.entries.length.toLocaleString('en')} of ${formatCount(entries.length, 'assets')}`;
    list.goTo(visit().place);
  }
  const left = lightbox.shown;
  lightbox.show(address.get('open'), list.entries);
  if (left && !lightbox.shown) list.cardFor(left.key)?.querySelector('a')?.focus();
}

function openPicture(entry: Entry): void {
  savePlace();
  history.pushState({ ...visit(), isOverList: true }, '', addressOf(entry));
  follow();
}

function movePicture(entry?: Entry): void {
  history.replaceState(visit(), '', addressOf(entry));
  follow();
}

function closePicture(): void {
  if (visit().isOverList) history.back();
  else movePicture();
}

controls.form.addEventListener('input', () => {
  history.replaceState({}, '', addressOf());
  follow();
});
let saving: number | undefined;
addEventListener('scroll', () => {
  clearTimeout(saving);
  saving = window.setTimeout(savePlace, SAVE_AFTER_MS);
});
addEventListener('beforeunload', savePlace);
addEventListener('popstate', follow);
history.scrollRestoration = 'manual';

const failures = entries.filter(({ status }) => status === 'failed').length;
const calm =
  gallery.runs.flatMap(troublesOf).length > 0 ? 'a run needs attention' : formatCount(entries.length, 'assets');
document.title = `vrkiln: ${failures > 0 ? `${failures} failed` : calm}`;
document.head.append(element('style', {}, styles));
document.body.append(heading(), controls.form, list.cards, list.tally, lightbox.dialog);
follow();
