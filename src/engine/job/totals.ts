import type { Diagnostic } from '../../core/errors.ts';
import { PLATFORMS, type Totals, type Weight, weightsOf } from '../../core/report.ts';
import { formatSize } from '../../core/sizes.ts';
import type { StepRecord } from '../task/task.ts';

const LARGEST_NAMED = 5;

/** An asset, or an output of a whole job. */
export interface Weighed {
  title: string;
  steps: Pick<StepRecord, 'stats' | 'outputs'>[];
}

type Platform = (typeof PLATFORMS)[number];
type Scale = (step: Weighed['steps'][number], platform: Platform) => Partial<Weight> | undefined;

/** An output says what a world downloads of it, for each platform or for all alike. */
const asStated: Scale = ({ stats }, platform) => {
  if (stats.platforms) return (stats.platforms as Totals)[platform];
  return typeof stats.downloadBytes === 'number' ? (stats as Partial<Weight>) : undefined;
};

const asFiles: Scale = ({ outputs }) => ({ downloadBytes: outputs.reduce((sum, { bytes }) => sum + bytes, 0) });

function weigh(steps: Weighed['steps'], platform: Platform, scale: Scale): Weight | undefined {
  let total: Weight | undefined;
  for (const step of steps) {
    const weight = scale(step, platform);
    if (!weight) continue;
    total ??= { downloadBytes: 0, videoBytes: 0 };
    total.downloadBytes += weight.downloadBytes ?? 0;
    total.videoBytes += weight.videoBytes ?? 0;
  }
  return total;
}

function overBudget(
  items: Weighed[],
  scale: Scale,
  budget: number,
  { platform, label, downloadBytes }: ReturnType<typeof weightsOf>[number],
): Diagnostic {
  const largest = items
    .map(({ title, steps }) => ({ title, bytes: weigh(steps, platform, scale)?.downloadBytes ?? 0 }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, LARGEST_NAMED)
    .map(({ title, bytes }) => `${title} (${formatSize(bytes)})`);
  return {
    code: 'over-budget',
    message:
      `Its download${label && ` on ${label}`} is ${formatSize(downloadBytes)}, over its budget of ${formatSize(budget)}. ` +
      `The largest: ${largest.join(', ')}. Make those smaller, leave some out, or raise the budget.`,
  };
}

/** A budget for a job none of whose outputs states a download is held against the size of its files. */
export function weighJob(items: Weighed[], budget: number | undefined): { totals: Totals; errors: Diagnostic[] } {
  const steps = items.flatMap((item) => item.steps);
  const statesDownload = PLATFORMS.some((platform) => weigh(steps, platform, asStated));
  const scale = statesDownload || budget === undefined ? asStated : asFiles;
  const totals: Totals = {};
  for (const platform of PLATFORMS) {
    const weight = weigh(steps, platform, scale);
    if (weight) totals[platform] = weight;
  }
  const over = weightsOf(totals).filter(({ downloadBytes }) => downloadBytes > (budget ?? Infinity));
  return { totals, errors: over.map((weight) => overBudget(items, scale, budget as number, weight)) };
}
