import { element } from './element.ts';
import { type Entry, urlOf } from './entry.ts';

/** What the capture's picture is worth against its source, in dB. */
export function likenessOf({ stats }: Entry): number | undefined {
  const [first] = Object.values((stats.platforms ?? {}) as Record<string, { likeness?: number }>);
  return first?.likeness ?? (stats.likeness as number | undefined);
}

/** A button that swaps the still picture for the turntable, and back. */
function turnButton(image: HTMLImageElement, still: string, turntable: string): HTMLButtonElement {
  const button = element('button', { type: 'button', className: 'turns', ariaPressed: 'false' }, '360°');
  button.addEventListener('click', () => {
    const plays = button.ariaPressed !== 'true';
    button.ariaPressed = String(plays);
    image.src = plays ? turntable : still;
  });
  return button;
}

/** An asset's picture, with its source beside it if it has one. `wrap` may put the images in a link. */
export function picturesOf(entry: Entry, wrap = (images: HTMLElement[]): HTMLElement[] => images): HTMLElement[] {
  const {
    name,
    pictures: { source, turntable, still = turntable },
  } = entry;
  if (!still) return [];
  const image = element('img', { src: urlOf(still), alt: `Preview of ${name}` });
  const likeness = likenessOf(entry);
  const captioned = (shown: HTMLElement, caption: string): HTMLElement =>
    element('figure', {}, shown, element('figcaption', {}, caption));
  const images = source
    ? [
        captioned(element('img', { src: urlOf(source), alt: `Source of ${name}` }), 'Source'),
        captioned(image, likeness === undefined ? 'Result' : `Result, ${likeness.toFixed(1)} dB`),
      ]
    : [element('figure', {}, image)];
  return [
    ...wrap(images),
    ...(turntable && turntable !== still ? [turnButton(image, urlOf(still), urlOf(turntable))] : []),
  ];
}

/** A plain click opens the picture over the list. Any other is the browser's, and opens its file. */
export function previewOf(entry: Entry, open: (entry: Entry) => void): HTMLElement {
  const shown = entry.pictures.still ?? entry.pictures.turntable;
  if (!shown) return element('div', { className: 'preview absent' }, entry.stats.format ?? 'no preview');
  const link = element('a', { href: urlOf(shown) });
  link.addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(entry);
  });
  const inLink = (images: HTMLElement[]): HTMLElement[] => {
    link.append(...images);
    return [link];
  };
  return element('div', { className: 'preview' }, ...picturesOf(entry, inLink));
}
