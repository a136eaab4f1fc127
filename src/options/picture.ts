import * as z from 'zod/mini';
import { between, option, optional, wholeBetween } from './fields.ts';

const picture = {
  width: option(wholeBetween(1, 8192), 960, 'Pixels.'),
  height: option(wholeBetween(1, 8192), 720, 'Pixels.'),
  yaw: optional(z.number(), 'Degrees around the subject; 90 is the front.'),
  pitch: optional(between(-90, 90), 'Degrees above the horizon.'),
};

/** The `png` and `turntable` outputs of a kind, with that kind's own picture options. */
export function pictureOutputs<Extra extends z.core.$ZodShape>(extra: Extra) {
  return {
    png: z.strictObject({ ...picture, ...extra }),
    turntable: z.strictObject({ ...picture, ...extra }),
  };
}
