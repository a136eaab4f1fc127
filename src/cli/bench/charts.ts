import styles from './charts.css';
import { type BenchRun, type Table, tablesOf } from './tables.ts';

const asText = (text: string): string => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

function chartOf({ title, columns, rows, logarithmic }: Table): string {
  const length = (value: number): number => (logarithmic ? Math.log10(Math.max(value, 1)) : value);
  const longest = Math.max(...rows.map(({ bar }) => length(bar))) || 1;
  const cells = (tag: string, texts: string[]): string =>
    texts.map((text) => `<${tag}>${asText(text)}</${tag}>`).join('');
  const body = rows.map((row) => {
    const bar = `<svg aria-hidden="true"><rect rx="2" height="100%" width="${((100 * length(row.bar)) / longest).toFixed(1)}%"/></svg>`;
    return `<tr${row.isBad ? ' class="bad"' : ''}>${cells('td', row.cells)}<td>${bar}</td></tr>`;
  });
  const head = cells('th', [...columns, logarithmic ? `${columns[1]}, logarithmic from 1` : '']);
  return `<h2>${asText(title)}</h2>\n<table>\n<tr>${head}</tr>\n${body.join('\n')}\n</table>`;
}

export const CHARTS_SIGNATURE = /<title>vrkiln bench</;

/** A page that needs no script and no network. */
export function chartsPage(run: BenchRun): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>vrkiln bench</title>
<style>${styles}</style>
<h1>vrkiln bench</h1>
<p>${asText(run.machine)}</p>
${tablesOf(run).map(chartOf).join('\n')}
</html>
`;
}
