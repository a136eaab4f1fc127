import { isRecord } from '../../core/is-record.ts';
import type { JobRow } from '../../core/report.ts';
import { pictureOf } from '../picture-of.ts';

export type Cell = string | number | boolean;
type Cells = Record<string, Cell>;

/** What a keeper looks at first comes first. */
const LEADING = ['about', 'rank', 'blockers'];

const rounded = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(6)));

/** A list's item is given in its own words where it has some, as a blocker has. */
function textOf(value: unknown): string {
  if (typeof value === 'number') return String(rounded(value));
  if (!isRecord(value)) return String(value);
  return String(
    value.message ??
      value.text ??
      Object.entries(value)
        .map(([key, inner]) => `${key} ${textOf(inner)}`)
        .join(', '),
  );
}

/** Every kind's stats become columns, named by their paths, such as `rank.pc`. A vector gets one for each axis. */
function flatten(name: string, value: unknown): [string, Cell][] {
  if (value === null || value === undefined) return [];
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => flatten(`${name}.${key}`, inner));
  if (!Array.isArray(value)) return [[name, typeof value === 'number' ? rounded(value) : (value as Cell)]];
  if (/\.(min|max)$/.test(name)) return value.flatMap((inner, axis) => flatten(`${name}.${'xyz'[axis]}`, inner));
  return [[name, value.map(textOf).join('; ')]];
}

export function cellsOf(row: JobRow): Record<'head' | 'figures' | 'tail', Cells> {
  const { name, input, member = '', stats, warnings, error, isBuilt, outputs } = row;
  const status = error ? 'failed' : isBuilt ? 'ok' : 'not built';
  const columnsOf = (keys: string[]): Cells => Object.fromEntries(keys.flatMap((key) => flatten(key, stats[key])));
  return {
    head: { name, input, member, status, picture: pictureOf(row)?.href ?? '', ...columnsOf(LEADING) },
    figures: columnsOf(Object.keys(stats).filter((key) => !LEADING.includes(key))),
    tail: {
      outputBytes: outputs.reduce((sum, { bytes }) => sum + bytes, 0),
      warnings: warnings.map(({ message }) => message).join(' '),
      error: error?.message ?? '',
    },
  };
}
