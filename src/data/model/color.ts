import type { Vec3 } from '../../core/geometry.ts';
import { clamp } from '../../core/numbers.ts';
import { srgbToLinear } from '../../core/srgb.ts';

/** Linear light, with straight alpha. */
export type Color = [red: number, green: number, blue: number, alpha: number];

/** FBX and MTL do not say how their colours are encoded. Unity takes them as sRGB. */
export function linearColor(srgb: Vec3, alpha: number): Color {
  const [red, green, blue] = srgb.map((value) => srgbToLinear(clamp(value, 0, 1)));
  return [red, green, blue, alpha];
}
