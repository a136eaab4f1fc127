import { srgbToLinear } from '../core/srgb.ts';
import type { Rgba } from './scene.ts';

const DEFAULT_BACKGROUND: Rgba = [0.1, 0.11, 0.13, 1];

/** The `background` option as a linear, premultiplied colour. */
export function backgroundColor(option: string | undefined): Rgba {
  if (option === undefined) return DEFAULT_BACKGROUND;
  if (option === 'transparent') return [0, 0, 0, 0];
  const rgb = Number.parseInt(option.slice(-6), 16);
  const [red, green, blue] = [16, 8, 0].map((shift) => srgbToLinear(((rgb >> shift) & 255) / 255));
  return [red, green, blue, 1];
}
