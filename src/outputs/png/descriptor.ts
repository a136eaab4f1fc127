import type { OutputDescriptor } from '../../core/descriptors.ts';
import { picture } from '../../preview/options.ts';

export const png: OutputDescriptor = {
  options: picture,
  isPicture: true,
  body: () => import('./build.ts'),
};
