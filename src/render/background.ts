import { rgbOf, srgbToLinear } from '../core/srgb.ts';
import type { Color } from '../data/model/color.ts';

const DEFAULT_BACKGROUND: Color = [0.1, 0.11, 0.13, 1];

/** The `background` option as a linear, premultiplied colour. */
export function backgroundColor(option: string | undefined): Color {
  if (option === undefined) return DEFAULT_BACKGROUND;
  if (option === 'transparent') return [0, 0, 0, 0];
  const [red, green, blue] = rgbOf(option).map(srgbToLinear);
  return [red, green, blue, 1];
}
