export { AssetError, type Diagnostic, UsageError } from './core/errors.ts';
export type { Bounds, Stats } from './core/stats.ts';
export type { BuildOptions, ProgressEvent } from './engine/build.ts';
export { type ConvertOptions, convert } from './engine/convert.ts';
export { type DryRun, dryRun } from './engine/dry-run.ts';
export { inspect } from './engine/inspect.ts';
export { type RunOptions, run } from './engine/run.ts';
export type { AssetReport, OutputReport, Report } from './report/report.ts';
