import * as z from 'zod/mini';
import { poseOptions } from '../../avatar/options.ts';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { between, option, wholeBetween } from '../../core/options.ts';
import { picture } from '../../preview/options.ts';

const options = z.strictObject({
  ...picture.shape,
  width: option(wholeBetween(1, 8192), 1200, 'Pixels.'),
  height: option(wholeBetween(1, 8192), 900, 'Pixels.'),
  fov: option(between(1, 170), 18, 'The vertical field of view in degrees.'),
  frame: option(
    z.enum(['head', 'bust', 'body']),
    'bust',
    'How much of a humanoid to show. Other models are shown whole.',
  ),
  format: option(z.enum(['png', 'jpg', 'webp']), 'png', 'The kind of file.'),
  ...poseOptions.shape,
});

export type PortraitOptions = z.output<typeof options>;

export const portrait: OutputDescriptor = {
  kinds: ['models'],
  options,
  isPicture: true,
  body: () => import('./build.ts'),
};
