import * as z from 'zod/mini';
import { option, optional, path, positive } from '../../core/options.ts';

export const SWATCH_STYLES = ['swatch', 'brush', 'obeloid'] as const;

/** What pictures and the material have in common. */
export const look = {
  style: optional(z.enum(SWATCH_STYLES), 'How a splat is drawn; swatch by default.'),
  brush: optional(path, 'Your own brush: an upright red stroke on white. It selects the brush style.'),
  brightness: optional(positive, 'Multiplies the colours; 1 by default.'),
  gamma: optional(
    positive,
    'Raises the colours to this power. The default shows them true: 1.571, or 2.2 for obeloids.',
  ),
  emission: optional(z.number().check(z.gte(0)), 'How much the colours glow on top of the light; 0 by default.'),
};

export type LookOptions = Partial<Pick<SlapsplatOptions, keyof typeof look>>;
export type Tone = Required<Omit<LookOptions, 'brush'>>;

/** Captures hold display colours, which are about linear light to the power 1 / 2.2. */
const DISPLAY_GAMMA = 2.2;

/** The shader raises the colour of all but obeloids to 1.4, which the default gamma allows for. */
export function toneOf({ brush, style = brush ? 'brush' : 'swatch', ...given }: LookOptions): Tone {
  const { brightness = 1, gamma = style === 'obeloid' ? DISPLAY_GAMMA : DISPLAY_GAMMA / 1.4, emission = 0 } = given;
  return { style, brightness, gamma, emission };
}

export const slapsplatOptions = z.strictObject({
  ...look,
  sh: option(z.boolean(), false, 'Keeps the colour that changes with the view. It more than doubles the download.'),
  compact: option(z.boolean(), false, 'Orders the data for a download about a third smaller.'),
  shader: option(
    z.enum(['static', 'stock']),
    'static',
    "Ours, which needs no other package, or slapsplat's own, whose splats fall like leaves.",
  ),
  lit: option(
    z.boolean(),
    false,
    "Lets the world's light dim and tint the capture, and makes it cast shadows. The stock shader is always lit.",
  ),
  unitypackage: option(z.boolean(), false, 'Writes one file to import, in place of loose assets.'),
});

export type SlapsplatOptions = z.output<typeof slapsplatOptions>;
