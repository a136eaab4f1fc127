import { cardOf } from './card.ts';
import { element } from './element.ts';
import type { Entry } from './entry.ts';

/** Cards are added this many at a time, as the end of the list comes near. */
const BATCH = 48;

/** A card, and how far below the window's top it is. It outlives a run that adds or removes others. */
export interface Place {
  key: string;
  top: number;
}

export class CardList {
  readonly cards = element('main', {});
  readonly tally = element('p', { className: 'tally', role: 'status' });
  entries: Entry[] = [];
  readonly #nearEnd = new IntersectionObserver(
    (changes) => {
      if (changes.some(({ isIntersecting }) => isIntersecting)) this.#extendTo(this.cards.childElementCount + BATCH);
    },
    { rootMargin: '1500px' },
  );

  constructor(private readonly open: (entry: Entry) => void) {}

  show(entries: Entry[]): void {
    this.entries = entries;
    this.cards.replaceChildren();
    this.#extendTo(BATCH);
  }

  /** Undefined at the top of the page. */
  get place(): Place | undefined {
    const cards = [...this.cards.children];
    const index = scrollY > 0 ? cards.findIndex((card) => card.getBoundingClientRect().bottom > 0) : -1;
    return index < 0 ? undefined : { key: this.entries[index].key, top: cards[index].getBoundingClientRect().top };
  }

  goTo(place: Place | undefined): void {
    const card = place && this.cardFor(place.key);
    scrollTo(0, card ? scrollY + card.getBoundingClientRect().top - place.top : 0);
  }

  /** It is built if it was not yet, with enough after it to fill the window. */
  cardFor(key: string): Element | undefined {
    const index = this.entries.findIndex((entry) => entry.key === key);
    this.#extendTo(index + BATCH);
    return this.cards.children[index];
  }

  #extendTo(count: number): void {
    this.cards.append(
      ...this.entries.slice(this.cards.childElementCount, count).map((entry) => cardOf(entry, this.open)),
    );
    // Observing anew reports again, in case the end is still in view.
    this.#nearEnd.disconnect();
    if (this.cards.childElementCount < this.entries.length) this.#nearEnd.observe(this.tally);
  }
}
