import type { OutputDescriptor } from '../../core/descriptors.ts';
import { noOptions } from '../../core/options.ts';

export const spz: OutputDescriptor = {
  kinds: ['splats'],
  options: noOptions,
  body: () => import('./build.ts'),
};
