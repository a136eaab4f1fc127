import * as z from 'zod/mini';
import type { KindOptions } from './fields.ts';
import { pictureOutputs } from './picture.ts';

export const worlds = {
  job: z.strictObject({}),
  staging: z.strictObject({}),
  outputs: { ...pictureOutputs({}) },
} satisfies KindOptions;
