import type { OutputDescriptor } from '../../core/descriptors.ts';
import { noOptions } from '../../core/options.ts';

export const unitymodel: OutputDescriptor = {
  kinds: ['models'],
  options: noOptions,
  mayWantGpu: true,
  body: () => import('./build.ts'),
};
