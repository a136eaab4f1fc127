import * as z from 'zod/mini';
import { between, option, optional, positive, vector, wholeBetween } from '../core/options.ts';

const background = z
  .string()
  .check(z.regex(/^(transparent|#?[0-9a-fA-F]{6})$/, 'Expected "transparent" or a colour such as "#20242c"'));

export const picture = z.strictObject({
  width: option(wholeBetween(1, 8192), 960, 'Pixels.'),
  height: option(wholeBetween(1, 8192), 720, 'Pixels.'),
  yaw: optional(z.number(), 'Degrees around the subject; 90 is the front. It overrides `view`.'),
  pitch: optional(between(-90, 90), 'Degrees above the horizon.'),
  view: optional(z.enum(['front', 'side', 'back']), 'A level view from that side.'),
  eye: optional(
    vector,
    'Exactly where the camera is: x right, y up, z toward you. It overrides `yaw`, `pitch` and `view`.',
  ),
  target: optional(vector, 'The point that the camera looks at; the middle of the subject by default.'),
  fov: optional(between(1, 170), 'The vertical field of view in degrees; 45 by default.'),
  near: optional(positive, 'Cuts away what is nearer to the camera than this.'),
  background: optional(background, '"transparent", or an sRGB colour such as "#20242c".'),
});

export type PictureOptions = z.output<typeof picture>;
