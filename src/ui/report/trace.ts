import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { cached } from '../../core/cached.ts';

interface Span {
  name: string;
  start: number;
  end: number;
  gpu?: boolean;
}

/** One asset's time on one worker. Times are milliseconds since the epoch. */
export interface TracedAsset {
  input: string;
  lane: string;
  start: number;
  end: number;
  spans: Span[];
  error: { message: string } | null;
}

export const TRACE_SIGNATURE = /"traceEvents"/;

/** A viewer drops a span that begins within another and outlasts it, as overlapping writes do. It is cut in two there. */
function nested(spans: Span[]): Span[] {
  const latestFirst = (a: Span, b: Span): number => b.start - a.start || a.end - b.end;
  const waiting = spans.toReversed().sort(latestFirst);
  const [open, result]: Span[][] = [[], []];
  for (let span = waiting.pop(); span; span = waiting.pop()) {
    while ((open.at(-1)?.end ?? Infinity) <= span.start) open.pop();
    const end = Math.min(span.end, open.at(-1)?.end ?? Infinity);
    if (end < span.end) {
      const rest = { ...span, start: end };
      waiting.splice(waiting.findLastIndex((other) => latestFirst(other, rest) <= 0) + 1, 0, rest);
    }
    open.push({ ...span, end });
    result.push({ ...span, end });
  }
  return result;
}

/** A Chrome trace, for chrome://tracing or Perfetto, with a lane for each worker and each GPU. */
export function chromeTrace(assets: TracedAsset[], origin: number): object {
  const lanes = new Map<string, number>();
  const microseconds = (time: number): number => Math.round((time - origin) * 1000);
  const inMicroseconds = (span: Span): Span => ({
    ...span,
    start: microseconds(span.start),
    end: microseconds(span.end),
  });
  function event(lane: string, { name, start, end }: Span, cat: string, args: object): object {
    return {
      name,
      cat,
      ph: 'X',
      pid: 1,
      tid: cached(lanes, lane, () => lanes.size + 1),
      ts: start,
      dur: end - start,
      args,
    };
  }
  const events = assets.flatMap(({ input, lane, start, end, spans, error }) => {
    const whole = inMicroseconds({ name: error ? `FAILED ${input}` : input, start, end });
    const stages = spans.map(inMicroseconds);
    // A lane's name is "worker N", after its machine's name if it came through a queue.
    const gpuLane = lane.replace(/worker \d+$/, 'GPU');
    return [
      { ...event(lane, whole, 'asset', { input, error: error?.message }), ...(error && { cname: 'terrible' }) },
      ...nested(stages.filter(({ gpu }) => !gpu)).map((span) => event(lane, span, 'stage', { input })),
      ...stages.filter(({ gpu }) => gpu).map((span) => event(gpuLane, span, 'stage', { input })),
    ];
  });
  const names = [...lanes].map(([name, tid]) => ({ name: 'thread_name', ph: 'M', pid: 1, tid, args: { name } }));
  return { displayTimeUnit: 'ms', traceEvents: [...names, ...events] };
}

export function saveTrace(path: string, assets: TracedAsset[], origin: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(chromeTrace(assets, origin)));
}
