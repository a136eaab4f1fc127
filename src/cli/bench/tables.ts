import { cached } from '../../core/cached.ts';
import { titleOf } from '../../core/report.ts';
import type { ComparedResult } from './baseline.ts';
import type { Share } from './breakdown.ts';
import type { Profile } from './profile.ts';

/** What `bench --json` prints. */
export interface BenchRun {
  results: ComparedResult[];
  machine: string;
  /** Bytes a second. Absent from a manifest's profile. */
  memoryCopy?: number;
  profile?: Profile;
}

export interface Row {
  cells: string[];
  /** The value of the table's second column. */
  bar: number;
  mark?: 'slowest' | 'bad';
}

/** One table of figures. The terminal and the page show the same ones; the page adds a bar to each row. */
export interface Table {
  title: string;
  columns: string[];
  rows: Row[];
  /** For figures that span several powers of ten. */
  logarithmic?: boolean;
}

const GROUP_TITLES: Record<string, string> = { decode: 'Decoders', encode: 'Encoders', kernel: 'Kernels' };

export const figure = (value: number): string =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

/** Marks the row whose bar is worst, where there is a choice. */
function markingSlowest(rows: Row[], worst: (...values: number[]) => number): Row[] {
  const bar = worst(...rows.map((row) => row.bar));
  return rows.map((row) => (rows.length > 1 && row.bar === bar ? { ...row, mark: row.mark ?? 'slowest' } : row));
}

function throughputTable(title: string, results: BenchRun['results'], memoryCopy: number | undefined): Table {
  const isCompared = results.some(({ versusBaseline }) => versusBaseline !== undefined);
  const comparison = ({ versusBaseline, slower }: ComparedResult): string =>
    versusBaseline === undefined ? 'new' : `${slower ? 'SLOWER ' : ''}${versusBaseline.toFixed(2)}x`;
  const rows = results.map(
    (result): Row => ({
      bar: result.bytesPerSecond / 1e6,
      mark: result.slower ? 'bad' : undefined,
      cells: [
        result.name,
        figure(result.bytesPerSecond / 1e6),
        `${result.itemsPerSecond.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 })} ${result.item}`,
        result.rme > 0 ? `±${percent(result.rme / 100)}` : 'one run',
        ...(memoryCopy ? [percent(result.bytesPerSecond / memoryCopy)] : []),
        ...(isCompared ? [comparison(result)] : []),
      ],
    }),
  );
  return {
    title,
    columns: [
      '',
      'MB/s',
      'a second',
      'margin',
      ...(memoryCopy ? ['of copy'] : []),
      ...(isCompared ? ['baseline'] : []),
    ],
    logarithmic: memoryCopy !== undefined,
    rows: memoryCopy ? markingSlowest(rows, Math.min) : rows,
  };
}

function codecTables({ results, memoryCopy }: BenchRun): Table[] {
  const groups = new Map<string, BenchRun['results']>();
  for (const result of results) cached(groups, result.name.split('/')[0], () => []).push(result);
  return [...groups].map(([group, own]) => throughputTable(GROUP_TITLES[group] ?? group, own, memoryCopy));
}

function shareTable(title: string, verb: string, shares: Share[]): Table {
  const rows = shares.map(({ name, assets, bytes, ms }) => ({
    bar: ms,
    cells: [name, figure(ms), String(assets), figure(ms / assets), bytes > 0 && ms > 0 ? figure(bytes / ms / 1e3) : ''],
  }));
  return { title, columns: ['', 'ms', 'assets', 'ms each', `MB/s ${verb}`], rows: markingSlowest(rows, Math.max) };
}

function profileTables({ results }: BenchRun, { stages, formats, outputs, slowest, scaling }: Profile): Table[] {
  const total = Object.values(stages).reduce((sum, ms) => sum + ms, 0);
  const stageRows = Object.entries(total > 0 ? stages : {}).map(([stage, ms]) => ({
    bar: ms,
    cells: [stage, figure(ms), percent(ms / total)],
  }));
  const assetRows = slowest.map((asset) => ({
    bar: asset.ms,
    cells: [`${asset.job}: ${titleOf(asset)}`, figure(asset.ms)],
  }));
  return [
    shareTable('Reading each input format, on one warm worker', 'read', formats),
    shareTable('Making each output', 'written', outputs),
    { title: 'The same time by stage', columns: ['', 'ms', 'share'], rows: markingSlowest(stageRows, Math.max) },
    { title: 'Slowest assets', columns: ['', 'ms'], rows: markingSlowest(assetRows, Math.max) },
    throughputTable('Whole runs, with start-up', results, undefined),
    {
      title: 'Scaling and peak memory, without the GPU process',
      columns: ['workers', 'speed-up', 'ms', 'peak MB'],
      rows: scaling.map(({ workers, ms, speedUp, peakBytes }) => ({
        bar: speedUp,
        cells: [String(workers), `${speedUp.toFixed(2)}x`, figure(ms), figure(peakBytes / 1e6)],
      })),
    },
  ];
}

export const tablesOf = (run: BenchRun): Table[] =>
  (run.profile ? profileTables(run, run.profile) : codecTables(run)).filter(({ rows }) => rows.length > 0);

export const headingOf = ({ machine, memoryCopy }: BenchRun): string =>
  memoryCopy ? `${machine}. Memory copies at ${figure(memoryCopy / 1e6)} MB/s.` : machine;

export function tableText({ title, columns, rows }: Table): string {
  const lines = [{ cells: columns } as Row, ...rows];
  const widths = columns.map((_, column) => Math.max(...lines.map(({ cells }) => cells[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  const textOf = ({ cells, mark }: Row): string =>
    `  ${cells.map(align).join('  ')}${mark === 'slowest' ? '  slowest' : ''}`;
  return [title, ...lines.map(textOf)].join('\n');
}
