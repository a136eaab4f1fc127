/** One asset's time on one worker. Times are milliseconds since the epoch. */
export interface TracedAsset {
  input: string;
  lane: string;
  start: number;
  end: number;
  spans: { name: string; start: number; end: number; gpu?: boolean }[];
}

export const TRACE_SIGNATURE = /"traceEvents"/;

/** A Chrome trace, for chrome://tracing or Perfetto, with a lane for each worker and each GPU. */
export function chromeTrace(assets: TracedAsset[], origin: number): object {
  const lanes = new Map<string, number>();
  const event = (lane: string, span: TracedAsset['spans'][number], category: string, input: string): object => {
    if (!lanes.has(lane)) lanes.set(lane, lanes.size + 1);
    const [ts, end] = [span.start, span.end].map((time) => Math.round((time - origin) * 1000));
    return {
      name: span.name,
      cat: category,
      ph: 'X',
      pid: 1,
      tid: lanes.get(lane),
      ts,
      dur: end - ts,
      args: { input },
    };
  };
  const events = assets.flatMap(({ input, lane, start, end, spans }) => [
    event(lane, { name: input, start, end }, 'asset', input),
    // A lane's name is "worker N", after its machine's name if it came through a queue.
    ...spans.map((span) => event(span.gpu ? lane.replace(/worker \d+$/, 'GPU') : lane, span, 'stage', input)),
  ]);
  const names = [...lanes].map(([name, tid]) => ({ name: 'thread_name', ph: 'M', pid: 1, tid, args: { name } }));
  return { displayTimeUnit: 'ms', traceEvents: [...names, ...events] };
}
