import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option } from '../../core/options.ts';

export const spz: OutputDescriptor = {
  kinds: ['splats'],
  options: z.strictObject({
    version: option(z.literal([3, 4]), 3, 'Version 4 loads faster, but older viewers read only 3.'),
  }),
  body: () => import('./build.ts'),
};
