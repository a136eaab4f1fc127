import { exp4, log4 } from '../common/exp-log';
import { plus, scaled } from '../common/splat-quads';

/** A square picture's camera, in the rows' axes. */
@unmanaged
export class View {
  eyeX: f32;
  eyeY: f32;
  eyeZ: f32;
  rightX: f32;
  rightY: f32;
  rightZ: f32;
  downX: f32;
  downY: f32;
  downZ: f32;
  forwardX: f32;
  forwardY: f32;
  forwardZ: f32;
  /** In pixels. */
  focal: f32;
  side: f32;
  near: f32;
  /** Where the forward axis meets the picture. */
  middleX: f32;
  middleY: f32;
  /** As in training, no splat is drawn as if it lay farther off that axis than this slope. */
  steepest: f32;
}

/** A splat on the screen. Its alpha at an offset d is opacity x exp(-(xx dx² + 2 xy dx dy + yy dy²) / 2). */
@unmanaged
export class Footprint {
  x: f32;
  y: f32;
  xx: f32;
  xy: f32;
  yy: f32;
  opacity: f32;
  /** The value of that quadratic form at which the splat ends. */
  reach: f32;
  depth: f32;
  red: f32;
  green: f32;
  blue: f32;
  /** Its three axes in pixels. */
  axisX0: f32;
  axisX1: f32;
  axisX2: f32;
  axisY0: f32;
  axisY1: f32;
  axisY2: f32;
}

/** The loss's slopes for one splat in one view. */
@unmanaged
export class Slopes {
  /** By its linear colour. */
  red: f32;
  green: f32;
  blue: f32;
  /** By the logarithm of its alpha, summed plainly and then weighted by the offset and its products. */
  alpha: f32;
  x: f32;
  y: f32;
  xx: f32;
  xy: f32;
  yy: f32;
  /** The pixels that it shows in, each by its share. */
  shown: f32;
}

/** Pixels from the first up to the second: x, then y. A splat that is not seen has none. */
export const BOX_BYTES: u32 = 8;
export const TILE_BITS: u32 = 4;
export const TILE: u32 = 1 << TILE_BITS;

export function toLinear(display: v128): v128 {
  const curved = exp4(scaled(log4(scaled(plus(display, 0.055), 1 / 1.055)), 2.4));
  return v128.bitselect(scaled(display, 1 / 12.92), curved, f32x4.le(display, f32x4.splat(0.04045)));
}

export function toDisplay(linear: v128): v128 {
  const curved = plus(scaled(exp4(scaled(log4(linear), 1 / 2.4)), 1.055), -0.055);
  return v128.bitselect(scaled(linear, 12.92), curved, f32x4.le(linear, f32x4.splat(0.0031308)));
}

/** How fast a linear value rises with its display value, given both. */
export function linearSlope(linear: v128, display: v128): v128 {
  return f32x4.max(f32x4.div(scaled(linear, 2.4), plus(display, 0.055)), f32x4.splat(1 / 12.92));
}
