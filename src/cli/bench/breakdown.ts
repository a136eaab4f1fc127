import { cached } from '../../core/cached.ts';
import type { AssetReport } from '../../core/report.ts';
import type { Span } from '../../engine/task/task.ts';
import { noStageTimes, type StageTimes, timesOf } from './stages.ts';

const SLOWEST_SHOWN = 10;

/** One input format or one output. `bytes` are those read, or those written. */
export interface Share {
  name: string;
  assets: number;
  bytes: number;
  ms: number;
}

/** Milliseconds with one worker that is already warm, summed over the assets that did not fail. */
export interface Breakdown {
  stages: StageTimes;
  formats: Share[];
  outputs: Share[];
  slowest: Pick<AssetReport, 'job' | 'input' | 'member' | 'ms'>[];
}

export interface TimedAsset {
  report: AssetReport;
  inputBytes: number;
  spans: Span[];
}

export function breakdownOf(assets: TimedAsset[]): Breakdown {
  const stages = noStageTimes();
  const [formats, outputs] = [new Map<string, Share>(), new Map<string, Share>()];
  function add(shares: Map<string, Share>, name: string, bytes: number, ms: number): void {
    const share = cached(shares, name, () => ({ name, assets: 0, bytes: 0, ms: 0 }));
    Object.assign(share, { assets: share.assets + 1, bytes: share.bytes + bytes, ms: share.ms + ms });
  }
  for (const { report, inputBytes, spans } of assets) {
    const times = timesOf(spans);
    for (const stage of Object.keys(stages) as (keyof StageTimes)[]) stages[stage] += times.stages[stage];
    add(formats, report.stats.format ?? 'unknown', inputBytes, times.inputMs);
    for (const [name, ms] of times.outputs) {
      const written = report.outputs.reduce((sum, { kind, bytes }) => sum + (kind === name ? bytes : 0), 0);
      add(outputs, name, written, ms);
    }
  }
  const slowestFirst = <Item extends { ms: number }>(items: Iterable<Item>): Item[] =>
    [...items].sort((a, b) => b.ms - a.ms);
  const slowest = slowestFirst(assets.map(({ report: { job, input, member, ms } }) => ({ job, input, member, ms })));
  return {
    stages,
    formats: slowestFirst(formats.values()),
    outputs: slowestFirst(outputs.values()),
    slowest: slowest.slice(0, SLOWEST_SHOWN),
  };
}
