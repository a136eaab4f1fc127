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

/** Adds a task's time to `times`. Each instant goes to the span that began last, so none counts twice. */
export function addStageTimes(times: StageTimes, spans: Span[]): void {
  const waiting = spans.filter(({ gpu }) => !gpu).sort((a, b) => b.start - a.start || a.end - b.end);
  const instants = [...new Set(waiting.flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
  const open: Span[] = [];
  for (const [position, instant] of instants.entries()) {
    while (waiting.at(-1)?.start === instant) open.push(waiting.pop() as Span);
    while ((open.at(-1)?.end ?? Infinity) <= instant) open.pop();
    const innermost = open.at(-1);
    if (innermost) times[stageOf(innermost.name, times)] += instants[position + 1] - instant;
  }
}
