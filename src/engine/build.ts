import type { Report } from '../core/report.ts';
import { refuseToReplace } from '../ui/report/foreign.ts';
import { TRACE_SIGNATURE } from '../ui/report/trace.ts';
import { Pass } from './pass.ts';
import { openSession } from './session.ts';
import type { BuildSettings, PreparedRun } from './settings.ts';

export type { BuildOptions, BuildSettings, PreparedRun, ProgressEvent } from './settings.ts';

/** Brings a run's assets up to date. */
export async function build(
  { plan, assets, settings: given }: PreparedRun,
  more: Partial<BuildSettings> = {},
): Promise<Report> {
  const settings = { ...given, ...more };
  settings.signal?.throwIfAborted();
  if (settings.trace) refuseToReplace('--trace', settings.trace, TRACE_SIGNATURE);
  using session = await openSession(plan.index.folders, settings.shard, settings.signal);
  return await new Pass(plan, assets, session, settings).run();
}
