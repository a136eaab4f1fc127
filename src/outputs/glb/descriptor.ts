import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option, optional } from '../../core/options.ts';

const options = z.strictObject({
  for: optional(
    z.enum(['vrchat']),
    'vrchat writes what vrchat-glb-loader reads in a world, and other programs do not.',
  ),
  textures: option(
    z.enum(['bc7', 'rgba8']),
    'bc7',
    'With for: vrchat. Quest has to unpack bc7 as it loads; rgba8 spares it that, at four times the download.',
  ),
});

export type GlbOptions = z.output<typeof options>;

export const glb: OutputDescriptor = {
  kinds: ['models'],
  options,
  mayWantGpu: true,
  body: () => import('./build.ts'),
};
