import * as z from 'zod/mini';
import { UsageError } from '../../core/errors.ts';
import { readJson } from '../../engine/store/records.ts';
import type { BenchResult } from './measure.ts';

/** Two runs on one idle machine differ by this much, whatever each one's own margin says. */
const NOISE_BETWEEN_RUNS = 0.15;
/** A margin counts only so far, or a noisy run could hide any slowdown. */
const MOST_MARGIN = 0.25;
const SECOND_CHANCES = 2;

const savedRun = z.object({
  results: z.array(z.object({ name: z.string(), bytesPerSecond: z.number(), rme: z.number() })),
});

export type Baseline = Map<string, { bytesPerSecond: number; rme: number }>;

export interface ComparedResult extends BenchResult {
  /** This speed over the baseline's, where the baseline has the same name. */
  versusBaseline?: number;
  slower?: boolean;
}

export function readBaseline(path: string): Baseline {
  const { data } = z.safeParse(savedRun, readJson(path));
  if (!data) throw new UsageError(`${path} is not a saved run. Make one with "vrkiln bench --json", saved as UTF-8.`);
  return new Map(data.results.map((result) => [result.name, result]));
}

function compare(result: BenchResult, baseline: Baseline | undefined): ComparedResult {
  const before = baseline?.get(result.name);
  if (!before) return result;
  const versusBaseline = result.bytesPerSecond / before.bytesPerSecond;
  const noise = NOISE_BETWEEN_RUNS + Math.min((result.rme + before.rme) / 100, MOST_MARGIN);
  return { ...result, versusBaseline, slower: versusBaseline < 1 - noise };
}

/** A slowdown counts only if it shows again, since a passing load looks just like one. */
export async function measureAgainst(
  baseline: Baseline | undefined,
  take: () => Promise<BenchResult>,
): Promise<ComparedResult> {
  let result = compare(await take(), baseline);
  for (let chance = 0; result.slower && chance < SECOND_CHANCES; chance++) result = compare(await take(), baseline);
  return result;
}
