import type { ComparedResult } from './baseline.ts';
import type { Profile } from './profile.ts';

/** What `bench --json` prints. */
export interface BenchRun {
  results: ComparedResult[];
  machine: string;
  /** Bytes a second. Absent from a manifest's profile. */
  memoryCopy?: number;
  profile?: Profile;
}

/** One table of figures. The terminal and the page show the same ones; the page adds a bar to each row. */
export interface Table {
  title: string;
  columns: string[];
  rows: { cells: string[]; bar: number; isBad?: boolean }[];
  /** For figures that span several powers of ten. */
  logarithmic?: boolean;
}

const figure = (value: number): string =>
  value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

function throughputTable({ results, memoryCopy }: BenchRun): Table {
  const isCompared = results.some(({ versusBaseline }) => versusBaseline !== undefined);
  const comparison = ({ versusBaseline, slower }: ComparedResult): string =>
    versusBaseline === undefined ? 'new' : `${slower ? 'SLOWER ' : ''}${versusBaseline.toFixed(2)}x`;
  return {
    title: memoryCopy
      ? `Throughput (memory copies at ${figure(memoryCopy / 1e6)} MB/s)`
      : 'Throughput (inputs read, assets built)',
    columns: ['', 'MB/s', 'items/s', 'margin', ...(memoryCopy ? ['of copy'] : []), ...(isCompared ? ['baseline'] : [])],
    logarithmic: memoryCopy !== undefined,
    rows: results.map((result) => ({
      bar: result.bytesPerSecond / 1e6,
      isBad: result.slower,
      cells: [
        result.name,
        figure(result.bytesPerSecond / 1e6),
        figure(result.itemsPerSecond),
        result.rme > 0 ? `±${percent(result.rme / 100)}` : 'one run',
        ...(memoryCopy ? [percent(result.bytesPerSecond / memoryCopy)] : []),
        ...(isCompared ? [comparison(result)] : []),
      ],
    })),
  };
}

function profileTables({ stages, slowest, scaling }: Profile): Table[] {
  const total = Object.values(stages).reduce((sum, ms) => sum + ms, 0) || 1;
  return [
    {
      title: 'Time by stage, with one worker',
      columns: ['', 'ms', 'share'],
      rows: Object.entries(stages).map(([stage, ms]) => ({ bar: ms, cells: [stage, figure(ms), percent(ms / total)] })),
    },
    {
      title: 'Slowest assets',
      columns: ['', 'ms'],
      rows: slowest.map(({ job, input, ms }) => ({ bar: ms, cells: [`${job}: ${input}`, figure(ms)] })),
    },
    {
      title: 'Scaling and peak memory, without the GPU process',
      columns: ['workers', 'ms', 'speed-up', 'peak MB'],
      rows: scaling.map(({ workers, ms, speedUp, peakBytes }) => ({
        bar: speedUp,
        cells: [String(workers), figure(ms), `${speedUp.toFixed(2)}x`, figure(peakBytes / 1e6)],
      })),
    },
  ];
}

export const tablesOf = (run: BenchRun): Table[] => [
  throughputTable(run),
  ...(run.profile ? profileTables(run.profile) : []),
];

export function tableText({ title, columns, rows }: Table): string {
  const lines = [columns, ...rows.map(({ cells }) => cells)];
  const widths = columns.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return [title, ...lines.map((cells) => `  ${cells.map(align).join('  ')}`)].join('\n');
}
