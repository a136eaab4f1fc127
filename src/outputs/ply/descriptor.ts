import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option } from '../../core/options.ts';

export const ply: OutputDescriptor = {
  kinds: ['splats'],
  options: z.strictObject({
    compressed: option(z.boolean(), false, "Writes SuperSplat's .compressed.ply, at a quarter of the size."),
  }),
  body: () => import('./build.ts'),
};
