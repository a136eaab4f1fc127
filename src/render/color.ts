import type { Rgba } from './scene.ts';

const DEFAULT_BACKGROUND: Rgba = [0.1, 0.11, 0.13, 1];

/** Both from 0 to 1. */
export function srgbToLinear(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function linearToSrgb(value: number): number {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
}

/** The `background` option as a linear, premultiplied colour. */
export function backgroundColor(option: string | undefined): Rgba {
  if (option === undefined) return DEFAULT_BACKGROUND;
  if (option === 'transparent') return [0, 0, 0, 0];
  const rgb = Number.parseInt(option.slice(-6), 16);
  const [red, green, blue] = [16, 8, 0].map((shift) => srgbToLinear(((rgb >> shift) & 255) / 255));
  return [red, green, blue, 1];
}
