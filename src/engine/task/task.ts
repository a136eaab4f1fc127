import { now } from '../../core/clock.ts';
import type { KindName } from '../../core/descriptors.ts';
import type { Diagnostic } from '../../core/errors.ts';
import type { Options } from '../../core/options.ts';
import type { JobRow } from '../../core/report.ts';
import type { SharedFile } from '../../core/unity-context.ts';
import type { Answer, Query } from '../store/queries.ts';

/** The step that describes an asset. It is kept up to date like an output, but writes no file. */
export const STATS_STEP = 'stats';

export interface Step {
  /** An output's name, or `STATS_STEP`. */
  output: string;
  options: Options;
  /** The fingerprint of the code that makes it. */
  code: string;
  /** All that the manifest says which can change its result. */
  settings: string;
}

/** One of the assets that an archive, a package or a scene holds. */
export interface Member {
  /** As the report gives it. */
  name: string;
  /** Its file within the archive, with forward slashes. */
  file?: string;
  /** Which of that file's assets it is. */
  part?: string;
  /** What follows the input's name in the names of its files: nothing for the first. */
  infix: string;
}

/** One input of one job. It holds no absolute path, so it means the same on every machine. */
export interface Asset {
  job: string;
  kind: KindName;
  /** Relative to the manifest. */
  input: string;
  /** Relative to `out`; each output's path is this and a suffix. */
  assetPath: string;
  /** With a suffix, this is hashed to a Unity GUID. */
  guidSeed: string;
  /** The manifest's path from `out`, or null under `convert`. A manifest prunes only its own outputs. */
  origin: string | null;
  options: Options;
  steps: Step[];
  /** The outputs of the whole job that it is part of, with their options. */
  jobOutputs: Record<string, Options>;
  /** It is 0 until the asset is given a task, since most are only checked. */
  inputBytes: number;
  /** Absent for the input's own asset, which is its first member and finds the others. */
  member?: Member;
  /** For an output of a whole job: what it is made of, in place of an input. */
  rows?: JobRow[];
}

/** Where a run's files are, on this machine. */
export interface Folders {
  /** The manifest's folder. */
  base: string;
  out: string;
  /** If set, nothing outside it is read or written. */
  root?: string;
  /** The manifest's own `out`, relative to `base`, when `--out` replaces it. Searches skip it too. */
  usualOut?: string;
  /** `out` is among the inputs' own folders, so searches for their textures cannot skip it. */
  outHoldsInputs?: boolean;
  /** Further folders that inputs may name files in: absolute, or relative to `base`. */
  allow?: string[];
}

/** Tasks and their results are plain data, so that they can cross a thread or a queue. */
export interface Task {
  /** Workers keep what they learnt about the disk only while this stays the same. */
  runId: string;
  folders: Folders;
  asset: Asset;
  /** The outputs of `asset.steps` to build. */
  stale: string[];
  /** A folder of its own for temporary files, relative to `out`. The caller removes it. */
  staging: string;
  /** Replace files that vrkiln did not write. */
  force: boolean;
  /** The run's inputs that lie where this asset writes, relative to `out`. */
  inputsInTheWay: string[];
  /** The input's members as they were last listed. */
  members?: Member[];
}

export interface FileVersion {
  path: string;
  bytes: number;
  hash: string;
  /** While this is unchanged the content is too. Null where it cannot be trusted. */
  stamp: string | null;
}

export interface Dependencies {
  files: FileVersion[];
  queries: { query: Query; answer: Answer }[];
}

/** A file in `out`, with its path relative to `out`. */
export interface OutputVersion extends FileVersion {
  /** People may change it. `edited` says that they have, so it is never deleted. */
  editable?: boolean;
  edited?: boolean;
}

export interface StepRecord {
  /** The `origin` of the last run that asked for it. */
  origin: string | null;
  code: string;
  settings: string;
  /** The asset's `guidSeed`, if a GUID went into the output. */
  guidSeed?: string;
  /** By suffix, the GUIDs that are not those of the seed. */
  guids?: Record<string, string>;
  dependencies: Dependencies;
  outputs: OutputVersion[];
  warnings: Diagnostic[];
  stats: Record<string, unknown>;
  /** What the output remembers, as JSON in a string, which a check need not parse. 0.1.0 kept it as `remembered`. */
  memory?: string;
  remembered?: unknown;
  /** The names of the shared files that it uses. */
  shared?: string[];
}

/** All that the engine keeps about one asset between runs. */
export interface AssetRecord {
  version: 1;
  job: string;
  input: string;
  /** The input's path from `out`, which means the same to every manifest. */
  source?: string;
  /** The asset's, which stays when its input moves. */
  guidSeed?: string;
  /** When an output was last built, in ISO 8601, and how long that took. */
  built?: { time: string; ms: number };
  /** The name of the member that it is. */
  member?: string;
  /** All the members of the input, in the record of the first. */
  members?: Member[];
  steps: Record<string, StepRecord>;
}

/** The changes to `out` that a task has prepared. Applying them twice does no harm. */
export interface Commit {
  assetPath: string;
  record: AssetRecord;
  /** `replaces` is the size and time of the file that was there, or null. */
  moves: { staged: string; path: string; replaces: string | null }[];
  removals: string[];
  shared?: SharedFile[];
}

export interface Span {
  /** A stage, an output, or `load`. */
  name: string;
  /** Milliseconds since the epoch. */
  start: number;
  end: number;
  gpu?: boolean;
}

export interface TaskResult {
  /** Null when nothing is to change. */
  commit: Commit | null;
  /** Where its files are, if not in the task's own staging folder: a queue gives each attempt another. */
  staging?: string;
  error: Diagnostic | null;
  /**
   * The input's members, if it got as far as listing them. Empty where it is one plain asset. If the first has an
   * infix, the one before it has left, and nothing was built: its files must make way first.
   */
  members?: Member[];
  /** Warnings about this run alone, which are not kept. */
  warnings: Diagnostic[];
  /** What a failed task had read, without hashes, so that a watcher knows when to try again. */
  attempted: Dependencies | null;
  spans: Span[];
  start: number;
  end: number;
  /** The worker that ran it, and the GPU adapter of that worker's machine. */
  lane: string;
  adapter: string | null;
}

/** Runs tasks: the local pool, or a queue. It starts them in the order given, and rejects only if it breaks down. */
export interface Runner {
  /** Resolves to null for a task that `stop` caught before its end. */
  run(task: Task): Promise<TaskResult | null>;
  /** Drops the tasks that have not started and, with `running`, those that have. */
  stop(options: { running: boolean }): void;
  close(): Promise<void>;
}

export const staleSteps = ({ asset, stale }: Task): Step[] =>
  asset.steps.filter(({ output }) => stale.includes(output));

export function failedResult(error: Diagnostic, start: number, lane: string): TaskResult {
  return { commit: null, error, warnings: [], attempted: null, spans: [], start, end: now(), lane, adapter: null };
}
