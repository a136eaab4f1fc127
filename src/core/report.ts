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
  status: 'built' | 'cached' | 'failed';
  ms: number;
  outputs: OutputReport[];
  stats: Partial<Stats>;
  warnings: Diagnostic[];
  error: Diagnostic | null;
}

/** What `<out>/report.json` holds. */
export interface Report {
  version: 1;
  /** The GPU adapter, if this run drew anything. */
  adapter: string | null;
  ms: number;
  assets: AssetReport[];
  /** How many assets an interruption or `--fail-fast` left undone. They are not in `assets`. */
  unfinished: number;
  /** The files that `--prune` deleted, relative to `out`. */
  pruned: string[];
}
