import { slapsplatOptions } from '../../capture/slapsplat/options.ts';
import type { OutputDescriptor } from '../../core/descriptors.ts';

export const slapsplat: OutputDescriptor = {
  kinds: ['splats'],
  options: slapsplatOptions,
  needs: ({ sh }) => (sh ? ['harmonics'] : []),
  body: () => import('./build.ts'),
};
