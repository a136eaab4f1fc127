import { vec3 } from 'gl-matrix';
import type { Rgb } from './drawing.ts';

/** The colour at `along`, from 0 to 1, of a gradient with evenly spaced keys. */
export function colorAt(keys: Rgb[], along: number): Rgb {
  const position = along * (keys.length - 1);
  return vec3.lerp([], keys[Math.floor(position)], keys[Math.ceil(position)], position % 1) as Rgb;
}

/** One colour in place of a gradient that never changes, which is how older exports store a plain pen. */
export function withoutFlatGradient(keys: Rgb[]): Rgb[] {
  return keys.every((key) => vec3.exactEquals(key, keys[0])) ? keys.slice(0, 1) : keys;
}
