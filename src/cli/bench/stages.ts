import type { StageName } from '../../core/context.ts';
import { type Span, STATS_STEP } from '../../engine/task/task.ts';

export type StageTimes = Record<StageName, number>;

export const noStageTimes = (): StageTimes => ({
  read: 0,
  decode: 0,
  transform: 0,
  pack: 0,
  sort: 0,
  encode: 0,
  render: 0,
  write: 0,
});

/** Time in no named stage is decoding while the input loads, and encoding while an output is built. */
function stageOf(name: string, times: StageTimes): StageName {
  if (name in times) return name as StageName;
  return name === 'load' || name === STATS_STEP ? 'decode' : 'encode';
}

/** Where a task's milliseconds went. None counts twice within a field. */
export interface TaskTimes {
  stages: StageTimes;
  /** Reading and decoding the input, wherever that happened: a streamed one is read by its outputs. */
  inputMs: number;
  /** The rest, by output. */
  outputs: Map<string, number>;
}

/** Each instant goes to the stage that began last, and to the output that began first. */
export function timesOf(spans: Span[]): TaskTimes {
  const times: TaskTimes = { stages: noStageTimes(), inputMs: 0, outputs: new Map() };
  const waiting = spans.filter(({ gpu }) => !gpu).sort((a, b) => b.start - a.start || a.end - b.end);
  const instants = [...new Set(waiting.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const open: Span[] = [];
  for (const [position, instant] of instants.entries()) {
    while (waiting.at(-1)?.start === instant) open.push(waiting.pop() as Span);
    while ((open.at(-1)?.end ?? Infinity) <= instant) open.pop();
    const innermost = open.at(-1);
    if (!innermost) continue;
    const [stage, ms] = [stageOf(innermost.name, times.stages), instants[position + 1] - instant];
    const { name } = open.find(({ end }) => end > instant) as Span;
    times.stages[stage] += ms;
    if (name === 'load' || stage === 'read' || (stage === 'decode' && name !== STATS_STEP)) times.inputMs += ms;
    else times.outputs.set(name, (times.outputs.get(name) ?? 0) + ms);
  }
  return times;
}
