import * as z from 'zod/mini';
import { type Options, optional, size } from '../../core/options.ts';
import { parseSize } from '../../core/sizes.ts';

/** What any job may say about itself as a whole. */
export const wholeJobOptions = z.strictObject({
  budget: optional(
    size,
    "Fails the run if the job's whole download, on either platform, is above this, such as 100MB.",
  ),
});

export const budgetOf = ({ budget }: Options): number | undefined =>
  typeof budget === 'string' ? parseSize(budget) : undefined;
