import type { OutputDescriptor } from '../../core/descriptors.ts';
import { noOptions } from '../../core/options.ts';

export const unitymodel: OutputDescriptor = {
  kinds: ['models'],
  options: noOptions,
  body: () => import('./build.ts'),
};
