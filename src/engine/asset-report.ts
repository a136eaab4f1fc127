import type { Diagnostic } from '../core/errors.ts';
import { type AssetReport, titleOf } from '../core/report.ts';
import { type Asset, type AssetRecord, STATS_STEP } from './task/task.ts';

export interface Outcome {
  status: AssetReport['status'];
  ms?: number;
  /** The asset's current record. Cached steps give their stats and warnings from it, as if just built. */
  record?: AssetRecord;
  /** Its name, if the asset is its input's first member. */
  member?: string;
  warnings?: Diagnostic[];
  error?: Diagnostic | null;
}

type Reported = Pick<Asset, 'job' | 'input' | 'member'> & { steps: { output: string }[] };

export function reportAsset(asset: Reported, outcome: Outcome): AssetReport {
  const { status, ms = 0, record, warnings = [], error } = outcome;
  const member = asset.member?.name ?? outcome.member ?? record?.member;
  const steps = asset.steps.flatMap(({ output }) =>
    record?.steps[output] ? [{ output, ...record.steps[output] }] : [],
  );
  const allWarnings = [...steps.flatMap((step) => step.warnings), ...warnings];
  return {
    job: asset.job,
    input: asset.input,
    ...(member && { member }),
    status,
    ms: Math.round(ms),
    outputs: steps.flatMap(({ output, outputs }) => outputs.map(({ path, bytes }) => ({ kind: output, path, bytes }))),
    stats: Object.assign(
      { ...record?.steps[STATS_STEP]?.stats },
      ...steps.filter(({ output }) => output !== STATS_STEP).map(({ stats }) => stats),
    ),
    warnings: [...new Map(allWarnings.map((warning) => [warning.code + warning.message, warning])).values()],
    error: error ? { code: error.code, message: naming(titleOf({ input: asset.input, member }), error.message) } : null,
  };
}

/** A message that starts with the file that it is about. */
export const naming = (input: string, message: string): string =>
  message.startsWith(`${input} `) || message.startsWith(`${input}: `) ? message : `${input}: ${message}`;
