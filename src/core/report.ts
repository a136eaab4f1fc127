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

/** Each platform's weight under its name, or one with no name where they are all the same. */
export function weightsOf(totals: Totals): (Weight & { platform: (typeof PLATFORMS)[number]; label: string })[] {
  const weights = PLATFORMS.flatMap((platform) =>
    totals[platform] ? [{ ...totals[platform], platform, label: PLATFORM_NAMES[platform] }] : [],
  );
  const [first, second] = weights;
  const areAlike = second?.downloadBytes === first?.downloadBytes && second?.videoBytes === first?.videoBytes;
  return second && areAlike ? [{ ...first, label: '' }] : weights;
}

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
  /** When the run ended, in ISO 8601. */
  time: string;
  ms: number;
  assets: AssetReport[];
  /** The jobs that have a budget, a download or outputs of their own. */
  jobs: JobReport[];
  /** How many assets an interruption or `--fail-fast` left undone. They are not in `assets`. */
  unfinished: number;
  /** The files that `--prune` deleted, relative to `out`. */
  pruned: string[];
  /** What the run had to say about no one asset, such as that a folder is offline. */
  notices: string[];
}

/** An asset's last state, whichever run left it so. A failed one has its last good files and figures. */
export interface AssetState extends AssetReport {
  /** When an output was last built, in ISO 8601, and how long that took. */
  builtAt: string | null;
  buildMs: number | null;
  failedAt?: string;
}

/** How the last run of a manifest went. One that was killed stays `running`. */
export interface RunState
  extends Pick<Report, 'jobs' | 'notices'>,
    Partial<Pick<Report, 'adapter' | 'ms' | 'unfinished'>> {
  /** Its path from `out`, or null for `convert`. */
  manifest: string | null;
  shard?: { index: number; count: number };
  outcome: 'running' | 'finished' | 'stopped' | 'refused';
  /** Why it stopped or was refused. */
  message?: string;
  started: string;
  ended?: string;
  /** How many files it deleted. */
  pruned?: number;
}

/** What `<out>/index.html` shows: all that the folder holds. */
export interface Gallery {
  time: string;
  assets: AssetState[];
  /** The latest first. */
  runs: RunState[];
}
