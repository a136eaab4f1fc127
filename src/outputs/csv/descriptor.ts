import type { OutputDescriptor } from '../../core/descriptors.ts';
import { noOptions } from '../../core/options.ts';

export const csv: OutputDescriptor = {
  wholeJob: { stem: 'catalog' },
  options: noOptions,
  body: () => import('./build.ts'),
};
