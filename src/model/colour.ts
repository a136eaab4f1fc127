import { srgbToLinear } from '../core/srgb.ts';
import type { Colour, Vector3 } from './model.ts';

/** FBX and MTL do not say how their colours are encoded. Unity takes them as sRGB. */
export function linearColour(srgb: Vector3, alpha: number): Colour {
  const [red, green, blue] = srgb.map((value) => srgbToLinear(Math.min(Math.max(value, 0), 1)));
  return [red, green, blue, alpha];
}
