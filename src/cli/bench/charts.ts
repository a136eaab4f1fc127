import styles from './charts.css';
import { type BenchRun, figure, headingOf, type Table, tablesOf } from './tables.ts';

const asText = (text: string): string => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

interface Scale {
  ticks: number[];
  percentOf(value: number): string;
}

/** From 1 in powers of ten, or from 0 in round steps. */
function scaleOf(most: number, logarithmic: boolean): Scale {
  if (logarithmic) {
    const powers = Math.max(1, Math.ceil(Math.log10(most)));
    const ticks = Array.from({ length: powers + 1 }, (_, power) => 10 ** power);
    return { ticks, percentOf: (value) => `${((100 * Math.log10(Math.max(value, 1))) / powers).toFixed(1)}%` };
  }
  const unit = 10 ** Math.floor(Math.log10((most || 1) / 4));
  const step = unit * ([1, 2, 5].find((factor) => most <= unit * factor * 4) ?? 10);
  const steps = Math.ceil(most / step) || 1;
  const ticks = Array.from({ length: steps + 1 }, (_, count) => count * step);
  return { ticks, percentOf: (value) => `${((100 * value) / (steps * step)).toFixed(1)}%` };
}

function chartOf({ title, columns, rows, logarithmic = false }: Table, most: number): string {
  const { ticks, percentOf } = scaleOf(most, logarithmic);
  const cells = (tag: string, texts: string[]): string =>
    texts.map((text) => `<${tag}>${asText(text)}</${tag}>`).join('');
  const lines = ticks.map((tick) => `<line x1="${percentOf(tick)}" x2="${percentOf(tick)}" y2="100%"/>`).join('');
  const body = rows.map(({ cells: [name, ...figures], bar, mark }) => {
    const label = `<td>${asText(name)}${mark === 'slowest' ? ' <b>slowest</b>' : ''}</td>`;
    const chart = `<svg aria-hidden="true">${lines}<rect rx="2" height="100%" width="${percentOf(bar)}"/></svg>`;
    return `<tr${mark ? ` class="${mark}"` : ''}>${label}${cells('td', figures)}<td>${chart}</td></tr>`;
  });
  const scale = `${asText(columns[1])}${logarithmic ? ', logarithmic' : ''}`;
  const labels = ticks.map((tick) => `<text x="${percentOf(tick)}" y="11">${figure(tick)}</text>`).join('');
  const head = `<tr>${cells('th', columns)}<th>${scale}<svg class="axis">${labels}</svg></th></tr>`;
  return `<h2>${asText(title)}</h2>\n<table>\n${head}\n${body.join('\n')}\n</table>`;
}

function failuresOf({ profile }: BenchRun): string {
  const items = profile?.failures.map((message) => `<li>${asText(message)}</li>`) ?? [];
  return items.length > 0
    ? `<h2 class="bad">Failed, and left out of every figure</h2>\n<ul>${items.join('')}</ul>`
    : '';
}

export const CHARTS_SIGNATURE = /<title>vrkiln bench</;

/** A page that needs no script and no network. */
export function chartsPage(run: BenchRun): string {
  const tables = tablesOf(run);
  const mostOf = (chosen: Table[]): number => Math.max(...chosen.flatMap(({ rows }) => rows.map(({ bar }) => bar)));
  // The codecs' groups share one scale, so that their bars compare.
  const charts = tables.map((table) => chartOf(table, mostOf(table.logarithmic ? tables : [table])));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>vrkiln bench</title>
<style>${styles}</style>
<h1>vrkiln bench</h1>
<p>${asText(headingOf(run))}</p>
${failuresOf(run)}
${charts.join('\n')}
</html>
`;
}
