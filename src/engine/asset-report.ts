import type { Diagnostic } from '../core/errors.ts';
import { type AssetReport, type OutputReport, titleOf } from '../core/report.ts';
import { type Asset, type AssetRecord, type Member, STATS_STEP } from './task/task.ts';

export interface Outcome {
  status: AssetReport['status'];
  ms?: number;
  /** The asset's current record. Cached steps give their stats and warnings from it, as if just built. */
  record?: AssetRecord;
  /** Its name, if the asset is its input's first member. */
  member?: string;
  /** Those of its input, if it listed them. */
  members?: Member[];
  warnings?: Diagnostic[];
  error?: Diagnostic | null;
}

type Reported = Pick<Asset, 'job' | 'input' | 'member'> & { steps: { output: string }[] };

/** Several outputs may each state a download, and the asset's is their sum. */
function addStats(stats: Record<string, unknown>, added: Record<string, unknown>): void {
  const earlier = stats.downloadBytes;
  Object.assign(stats, added);
  if (typeof earlier === 'number' && typeof added.downloadBytes === 'number')
    stats.downloadBytes = earlier + added.downloadBytes;
}

export function reportAsset(asset: Reported, outcome: Outcome): AssetReport {
  const { status, ms = 0, record, warnings = [], error } = outcome;
  const member = asset.member?.name ?? outcome.member ?? record?.member;
  const outputs: OutputReport[] = [];
  const stats = { ...record?.steps[STATS_STEP]?.stats };
  const distinct = new Map<string, Diagnostic>();
  const note = (warning: Diagnostic): unknown => distinct.set(warning.code + warning.message, warning);
  for (const { output } of asset.steps) {
    const step = record?.steps[output];
    if (!step) continue;
    for (const { path, bytes } of step.outputs) outputs.push({ kind: output, path, bytes });
    if (output !== STATS_STEP) addStats(stats, step.stats);
    step.warnings.forEach(note);
  }
  warnings.forEach(note);
  return {
    job: asset.job,
    input: asset.input,
    ...(member && { member }),
    status,
    ms: Math.round(ms),
    outputs,
    stats,
    warnings: [...distinct.values()],
    error: error ? { code: error.code, message: naming(titleOf({ input: asset.input, member }), error.message) } : null,
  };
}

/** A message that starts with the file that it is about. */
export const naming = (input: string, message: string): string =>
  message.startsWith(`${input} `) || message.startsWith(`${input}: `) ? message : `${input}: ${message}`;
