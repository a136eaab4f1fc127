import * as z from 'zod/mini';
import { look, SWATCH_STYLES } from '../../capture/slapsplat/options.ts';
import { optional } from '../../core/options.ts';

export const splatPicture = z.strictObject({
  ...look,
  style: optional(
    z.enum(['gaussian', ...SWATCH_STYLES]),
    "How a splat is drawn. By default it is as the job's Unity output ships, or else gaussian.",
  ),
});

export type SplatPictureOptions = z.output<typeof splatPicture>;
