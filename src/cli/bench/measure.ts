import { Bench } from 'tinybench';
import type { PreparedCase } from './case.ts';

export interface BenchResult {
  name: string;
  bytesPerSecond: number;
  itemsPerSecond: number;
  item: string;
  /** The relative margin of error, in percent. */
  rme: number;
}

export interface Effort {
  /** Milliseconds to go on for, after a warm-up of half as long. Zero skips the warm-up. */
  time: number;
  iterations: number;
}

/** Rates come from the median, which a collection or another process disturbs less than the mean. */
export async function measure(
  name: string,
  { run, bytes, items, item }: PreparedCase,
  effort: Effort,
): Promise<BenchResult> {
  const bench = new Bench({
    ...effort,
    warmup: effort.time > 0,
    warmupTime: effort.time / 2,
    warmupIterations: 2,
    throws: true,
  });
  // Left to itself, tinybench would make one more call to see whether it is async.
  const [{ result }] = await bench.add(name, run, { async: true }).run();
  if (result.state !== 'completed') throw new Error(`The benchmark ${name} did not complete.`);
  const perSecond = 1000 / result.latency.p50;
  return {
    name,
    bytesPerSecond: bytes * perSecond,
    itemsPerSecond: items * perSecond,
    item,
    rme: result.latency.rme || 0,
  };
}
