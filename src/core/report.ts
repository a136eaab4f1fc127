import type { Diagnostic } from './errors.ts';
import type { Stats } from './stats.ts';

export interface OutputReport {
  /** The output that made it, such as `slapsplat` or `png`. */
  kind: string;
  /** Relative to `out`, with forward slashes. */
  path: string;
  bytes: number;
}

export interface AssetReport {
  job: string;
  /** Relative to the manifest, with forward slashes. */
  input: string;
  /** Which avatar or file, where an archive, a package or a scene holds several. */
  member?: string;
  status: 'built' | 'cached' | 'failed';
  ms: number;
  outputs: OutputReport[];
  stats: Partial<Stats>;
  warnings: Diagnostic[];
  error: Diagnostic | null;
}

/** An asset as messages name it. */
export const titleOf = ({ input, member }: Pick<AssetReport, 'input' | 'member'>): string =>
  member ? `${input} (${member})` : input;

/** One asset, as the outputs of its whole job see it. A failed one has its last good files and figures. */
export interface JobRow extends Omit<AssetReport, 'status' | 'ms' | 'outputs'> {
  /** What its files' names start with, below the job's folder. */
  name: string;
  /** `file` is the path from the manifest, and `href` that from the job's folder. */
  outputs: (OutputReport & { file: string; href: string; hash: string })[];
  isBuilt: boolean;
}

export const PLATFORMS = ['pc', 'quest'] as const;

export const PLATFORM_NAMES = { pc: 'PC', quest: 'Quest' };

export interface Weight {
  downloadBytes: number;
  videoBytes: number;
}

export type Totals = Partial<Record<(typeof PLATFORMS)[number], Weight>>;

export interface JobReport {
  job: string;
  /** What is made of the whole job, such as its spreadsheet. */
  outputs: OutputReport[];
  /** What a world that holds all of the job downloads, on each platform. */
  totals: Totals;
  /** In bytes. */
  budget: number | null;
  warnings: Diagnostic[];
  /** Any of these fails the run. */
  errors: Diagnostic[];
}

/** What `<out>/report.json` holds. */
export interface Report {
  version: 1;
  /** The GPU adapter, if this run drew anything. */
  adapter: string | null;
  ms: number;
  assets: AssetReport[];
  /** The jobs that have a budget, a download or outputs of their own. */
  jobs: JobReport[];
  /** How many assets an interruption or `--fail-fast` left undone. They are not in `assets`. */
  unfinished: number;
  /** The files that `--prune` deleted, relative to `out`. */
  pruned: string[];
}
