import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option, optional } from '../../core/options.ts';

const options = z.strictObject({
  up: option(z.enum(['z', 'y']), 'z', "The image's up axis. The importer's stock prefab expects z."),
  version: optional(
    z.literal([2, 3]),
    '2 writes an image for each material, which the released importer reads. By default, several materials share one image of version 3.',
  ),
});

export type DmiOptions = z.output<typeof options>;

export const dmi: OutputDescriptor = {
  kinds: ['models'],
  options,
  body: () => import('./build.ts'),
};
