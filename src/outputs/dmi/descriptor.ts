import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option } from '../../core/options.ts';

const options = z.strictObject({
  up: option(z.enum(['z', 'y']), 'z', "The image's up axis. The importer's stock prefab expects z."),
  version: option(
    z.literal([2, 3]),
    2,
    '2 writes an image for each material, which the released importer reads. 3 puts several in one image, which no release reads.',
  ),
});

export type DmiOptions = z.output<typeof options>;

export const dmi: OutputDescriptor = {
  kinds: ['models'],
  options,
  mayWantGpu: true,
  body: () => import('./build.ts'),
};
