import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option, wholeBetween } from '../../core/options.ts';

const options = z.strictObject({
  bands: option(wholeBetween(2, 256), 16, 'The most solid colours that a gradient is baked as.'),
  maxMaterials: option(wholeBetween(1, 4096), 256, 'Beyond this, the nearest colours and widths share a material.'),
  unitypackage: option(z.boolean(), false, 'Writes one .unitypackage in place of loose files.'),
});

export type TrailOutputOptions = z.output<typeof options>;

export const trail: OutputDescriptor = {
  kinds: ['trails'],
  options,
  body: () => import('./build.ts'),
};
