import type { OutputContext } from '../../core/context.ts';
import type { JobRow } from '../../core/report.ts';
import { type Cell, cellsOf } from './cells.ts';

/** Excel takes a file with no byte order mark for the system's own code page. */
const BYTE_ORDER_MARK = '\uFEFF';
/** What a spreadsheet would take for the start of a formula, in full-width forms too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
/** Excel splits a longer cell across rows. */
const MOST_CHARACTERS = 32_000;

function fieldOf(cell: Cell | undefined): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = (FORMULA.test(cell) ? `'${cell}` : cell).slice(0, MOST_CHARACTERS);
  // Where Excel's separator is a semicolon, one outside quotes would start a cell.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export async function build(rows: JobRow[], _options: unknown, context: OutputContext): Promise<void> {
  const table = rows.map(cellsOf);
  const named = (part: 'head' | 'figures' | 'tail'): string[] => [
    ...new Set(table.flatMap((row) => Object.keys(row[part]))),
  ];
  const [head, tail] = [named('head'), named('tail')];
  const columns = [...new Set([...head, ...named('figures').filter((name) => !tail.includes(name)), ...tail])];
  const lines = table.map((row) => {
    const cells = { ...row.figures, ...row.head, ...row.tail };
    return columns.map((column) => cells[column]);
  });
  const text = [columns, ...lines].map((line) => `${line.map(fieldOf).join(',')}\r\n`).join('');
  await context.write('.csv', BYTE_ORDER_MARK + text);
}
