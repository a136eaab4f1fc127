import * as z from 'zod/mini';
import { between, type KindOptions, optional } from './fields.ts';
import { pictureOutputs } from './picture.ts';

const job = z.strictObject({
  minOpacity: optional(
    between(0, 1),
    'Drops fainter splats. By default 0.3 for swatches, and 0 for ply, spz and splat.',
  ),
});

export type SplatJobOptions = z.output<typeof job>;

export const splats = {
  job,
  staging: z.strictObject({}),
  outputs: { ...pictureOutputs({}) },
} satisfies KindOptions;
