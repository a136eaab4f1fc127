import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option, wholeBetween } from '../../core/options.ts';

const side = wholeBetween(16, 2048);

const options = z.strictObject({
  cell: option(
    z.union([side, z.tuple([side, side])]),
    256,
    "A cell's longer side in pixels, with the pictures' proportions, or its width and height.",
  ),
  format: option(
    z.enum(['png', 'jpg', 'jpeg']),
    'png',
    'VRChat loads PNG and JPEG. A JPEG is smaller, and is never transparent.',
  ),
});

export type AtlasOptions = z.output<typeof options>;

export const atlas: OutputDescriptor = {
  wholeJob: { stem: 'atlas' },
  options,
  body: () => import('./build.ts'),
};
