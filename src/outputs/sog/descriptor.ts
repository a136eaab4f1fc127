import type { OutputDescriptor } from '../../core/descriptors.ts';
import { noOptions } from '../../core/options.ts';

export const sog: OutputDescriptor = {
  kinds: ['splats'],
  options: noOptions,
  body: () => import('./build.ts'),
};
