import * as z from 'zod/mini';
import { between, option, optional, wholeBetween } from '../core/options.ts';

const background = z
  .string()
  .check(z.regex(/^(transparent|#?[0-9a-fA-F]{6})$/, 'Expected "transparent" or a colour such as "#20242c"'));

export const picture = z.strictObject({
  width: option(wholeBetween(1, 8192), 960, 'Pixels.'),
  height: option(wholeBetween(1, 8192), 720, 'Pixels.'),
  yaw: optional(z.number(), 'Degrees around the subject; 90 is the front. It overrides `view`.'),
  pitch: optional(between(-90, 90), 'Degrees above the horizon.'),
  view: optional(z.enum(['front', 'side', 'back']), 'A level view from that side.'),
  background: optional(background, '"transparent", or an sRGB colour such as "#20242c".'),
});

export type PictureOptions = z.output<typeof picture>;
