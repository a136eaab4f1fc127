import type { ReadContext } from '../../core/context.ts';
import { plainRowsOf } from './plain-rows.ts';
import { memorySource, plainLayout, type SplatSource, withoutHarmonics } from './source.ts';

/** A capture in memory, for work that needs more than one splat at a time. It is plain data, and never changed. */
export interface SplatTable {
  /** In `plainLayout(shDegree)` and a PLY's axes, so each row starts with its position. None is broken. */
  rows: Float32Array;
  count: number;
  /** Floats a row. */
  stride: number;
  shDegree: number;
  antialiased?: boolean;
}

export function tableOf(rows: Float32Array, shDegree: number, antialiased?: boolean): SplatTable {
  const { stride } = plainLayout(shDegree);
  return { rows, count: rows.length / stride, stride, shDegree, antialiased };
}

/** A source's sound splats that are opaque enough, in their order. */
export async function readTable(source: SplatSource, minOpacity: number, context: ReadContext): Promise<SplatTable> {
  return tableOf(await plainRowsOf(source, minOpacity, context), source.shDegree, source.antialiased);
}

/** The same rows as `readTable` gives, without their harmonics. */
export async function readShapes(source: SplatSource, minOpacity: number, context: ReadContext): Promise<SplatTable> {
  return tableOf(await plainRowsOf(withoutHarmonics(source), minOpacity, context, []), 0, source.antialiased);
}

/** The table as a stream, for any writer. */
export function tableSource({ rows, shDegree, antialiased }: SplatTable, format?: string): SplatSource {
  return { ...memorySource(rows, shDegree, format), antialiased };
}

/** A new table of these rows, in this order. */
export function pickRows<Table extends Pick<SplatTable, 'rows' | 'stride' | 'count'>>(
  table: Table,
  numbers: ArrayLike<number>,
): Table {
  const { rows, stride } = table;
  const picked = new Float32Array(numbers.length * stride);
  for (let index = 0, to = 0; index < numbers.length; index++) {
    for (let from = numbers[index] * stride, end = from + stride; from < end; ) picked[to++] = rows[from++];
  }
  return { ...table, rows: picked, count: numbers.length };
}
