import type { OutputDescriptor } from '../../core/descriptors.ts';
import { noOptions } from '../../core/options.ts';

export const quads: OutputDescriptor = {
  kinds: ['splats'],
  options: noOptions,
  needs: () => ['rotations'],
  body: () => import('./build.ts'),
};
