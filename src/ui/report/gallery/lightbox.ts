import { element } from './element.ts';
import type { Entry } from './entry.ts';
import { picturesOf } from './preview.ts';

/** One asset's picture over the list. It only asks to move or close: the address decides what it shows. */
export class Lightbox {
  readonly dialog = element('dialog', { ariaLabel: 'Picture' });
  shown: Entry | undefined;
  readonly #stage = element('div', { className: 'preview' });
  readonly #title = element('p', { role: 'status' });
  #among: Entry[] = [];

  constructor(
    private readonly moveTo: (entry: Entry) => void,
    close: () => void,
  ) {
    const button = (ariaLabel: string, text: string, onclick: () => void): HTMLElement =>
      element('button', { type: 'button', ariaLabel, onclick }, text);
    const bar = element(
      'nav',
      {},
      button('Previous', '←', () => this.#step(-1)),
      button('Next', '→', () => this.#step(1)),
      this.#title,
      button('Close', '✕', close),
    );
    this.dialog.append(bar, this.#stage);
    this.dialog.addEventListener('cancel', (event) => {
      event.preventDefault();
      close();
    });
    this.dialog.addEventListener('click', ({ target }) => target === this.dialog && close());
    this.dialog.addEventListener('keydown', ({ key }) =>
      this.#step(Number(key === 'ArrowRight') - Number(key === 'ArrowLeft')),
    );
  }

  /** Closes if none of `entries` has this key and a picture. */
  show(key: string | null, entries: Entry[]): void {
    this.#among = entries.filter(
      ({ status, pictures }) => status !== 'failed' && (pictures.still ?? pictures.turntable),
    );
    const index = this.#among.findIndex((entry) => entry.key === key);
    this.shown = this.#among[index];
    this.#stage.replaceChildren(...(this.shown ? picturesOf(this.shown) : []));
    this.#title.textContent = `${this.shown?.name} · ${index + 1} of ${this.#among.length}`;
    if (!this.shown) this.dialog.close();
    else if (!this.dialog.open) this.dialog.showModal();
  }

  #step(by: number): void {
    if (by !== 0 && this.shown)
      this.moveTo(this.#among.at((this.#among.indexOf(this.shown) + by) % this.#among.length) as Entry);
  }
}
