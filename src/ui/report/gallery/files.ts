import type { OutputReport } from '../../../core/report.ts';
import { formatSize } from '../../../core/sizes.ts';
import { element } from './element.ts';
import { nameOf, urlOf } from './entry.ts';
import { formatCount } from './format.ts';

/** What a person drags into Unity comes first, and what only Unity reads comes last. */
const placeOf = ({ path }: OutputReport): number =>
  /\.(prefab|unitypackage)$/.test(path) ? 0 : path.endsWith('.meta') ? 2 : 1;

export const fileLink = (output: OutputReport): HTMLElement =>
  element('a', { href: urlOf(output) }, nameOf(output.path));

export function fileList(outputs: OutputReport[], noun: string): HTMLElement {
  const rows = outputs
    .toSorted((first, second) => placeOf(first) - placeOf(second))
    .map((output) => element('li', {}, fileLink(output), element('span', {}, formatSize(output.bytes))));
  const bytes = outputs.reduce((sum, output) => sum + output.bytes, 0);
  const summary = element('summary', {}, `${formatCount(outputs.length, noun)} · ${formatSize(bytes)}`);
  return element('details', { className: 'files' }, summary, element('ul', {}, ...rows));
}
