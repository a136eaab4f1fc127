import type { Diagnostic } from '../../../core/errors.ts';
import { element } from './element.ts';
import { formatCount } from './format.ts';

/** A longer message shows only its start until it is opened. */
const FOLD_ABOVE = 160;

export function diagnostic({ code, message }: Diagnostic, className: string): HTMLElement {
  const content = [element('code', {}, code), ' ', message];
  if (className === 'cause' || message.length <= FOLD_ABOVE) return element('p', { className }, ...content);
  return element('details', { className: `${className} folded` }, element('summary', {}, ...content));
}

/** The first, and the rest behind a line that counts them. */
export function diagnosticList([first, ...others]: Diagnostic[], className: string, noun: string): HTMLElement[] {
  if (!first) return [];
  const more = others.map((other) => diagnostic(other, className));
  const summary = element('summary', {}, formatCount(others.length, `more ${noun}`));
  return [diagnostic(first, className), ...(others.length > 0 ? [element('details', {}, summary, ...more)] : [])];
}
