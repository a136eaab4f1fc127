import * as z from 'zod/mini';
import type { OutputDescriptor } from '../../core/descriptors.ts';
import { option } from '../../core/options.ts';

const options = z.strictObject({
  triangles: option(z.boolean(), false, 'Also writes chunk 3, the triangles as one list, unless there are colours.'),
});

export type UnityMeshOptions = z.output<typeof options>;

export const unitymesh: OutputDescriptor = {
  kinds: ['models'],
  options,
  mayWantGpu: true,
  body: () => import('./build.ts'),
};
