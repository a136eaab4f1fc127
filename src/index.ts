import type { Report } from './core/report.ts';
import { build } from './engine/build.ts';
import { type ConvertOptions, prepareConversion } from './engine/prepare-conversion.ts';
import { prepareRun } from './engine/prepare-run.ts';
import { type RunOptions, withQueue } from './engine/queue/options.ts';

export { AssetError, type Diagnostic, UsageError } from './core/errors.ts';
export type { Bounds } from './core/geometry.ts';
export type { AssetReport, JobReport, OutputReport } from './core/report.ts';
export type { Stats } from './core/stats.ts';
export type { BuildOptions, ProgressEvent } from './engine/build.ts';
export { type DryRun, dryRun } from './engine/dry-run.ts';
export { type Inspection, type InspectOptions, inspect } from './engine/inspect.ts';
export * from './library/codecs.ts';
export type { ConvertOptions, Report, RunOptions };

/**
 * Builds what is out of date in a manifest. A failed asset is in the report; the call rejects only for a
 * wrong manifest (`UsageError`), an unusable output folder or queue (`AssetError`), or an abort.
 */
export async function run(manifestPath: string, options: RunOptions = {}): Promise<Report> {
  return build(await prepareRun(manifestPath, withQueue(options)));
}

/** A run with no manifest. `inputs` are paths or globs, relative to the working folder. */
export async function convert(inputs: string | string[], options: ConvertOptions): Promise<Report> {
  return build(await prepareConversion([inputs].flat(), options));
}
