import * as z from 'zod/mini';
import { option, optional, path, positive } from '../../core/options.ts';

/** What pictures and the material have in common. */
export const look = {
  style: optional(z.enum(['swatch', 'brush', 'obeloid']), 'How a splat is drawn; swatch by default.'),
  brush: optional(path, 'Your own brush: an upright red stroke on white. It selects the brush style.'),
  brightness: option(positive, 1, 'Multiplies the colours.'),
  gamma: option(positive, 1, 'Raises the colours to this power.'),
  emission: option(z.number().check(z.gte(0)), 0.16, 'How much the colours glow without light.'),
};

export const slapsplatOptions = z.strictObject({
  ...look,
  sh: option(z.boolean(), false, 'Keeps the colour that changes with the view. It more than doubles the download.'),
  compact: option(z.boolean(), false, 'Orders the data for a download about a third smaller.'),
  shader: optional(z.enum(['stock', 'static']), "slapsplat's own, or a still one. Static if compact, or else stock."),
  unitypackage: option(z.boolean(), false, 'Writes one file to import, in place of loose assets.'),
});

export type SlapsplatOptions = z.output<typeof slapsplatOptions>;
