import { clamp } from '../../../core/numbers.ts';

/** Rounds to about a thousandth of `size`, so that the texts to copy stay short. */
export function roundTo(value: number, size: number): number {
  return Number(value.toFixed(clamp(3 - Math.floor(Math.log10(size)), 0, 20))) + 0;
}

/** With no exponent, which `--set` would not read in a list. */
export const plain = (value: number): string =>
  value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 }).replace(/^-0$/, '0');
