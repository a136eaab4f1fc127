import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option, wholeBetween } from '../../core/options.ts';
import { picture } from '../../preview/options.ts';

const options = z.extend(picture, {
  frames: option(wholeBetween(2, 360), 24, 'Pictures in one turn.'),
});

export type TurntableOptions = z.output<typeof options>;

export const turntable: OutputDescriptor = {
  options,
  isPicture: true,
  body: () => import('./build.ts'),
};
