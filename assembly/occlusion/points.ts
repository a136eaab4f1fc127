import { multiplyAdd } from '../common/lanes';

/** Rasterisers put a vertex on a grid of this many steps a pixel. */
const SUBPIXELS: f32 = 256;
/** In pixels. Further out, an f32 cannot hold that grid. */
const REACH: f32 = 32768;
/** How far the GPU's nearness may be from ours: a part of it, and a fixed amount. */
const DEPTH_SLACK: f32 = 1e-4;
const DEPTH_ROUNDING: f32 = 1e-6;

/**
 * Writes each vertex's column, row and nearness, and a fourth float. `toPixels` gives these times w, and w.
 * A vertex that the GPU would clip away becomes NaN.
 */
export function projectPoints(positions: usize, count: u32, toPixels: usize, points: usize): void {
  // Nearness is on no grid.
  const grid = f32x4(SUBPIXELS, SUBPIXELS, 2 ** 100, 1);
  const reach = f32x4(REACH, REACH, 1, 2);
  for (let vertex: u32 = 0; vertex < count; vertex++) {
    const at = positions + vertex * 12;
    let point = multiplyAdd(v128.load32_splat(at), v128.load(toPixels), v128.load(toPixels, 48));
    point = multiplyAdd(v128.load32_splat(at, 4), v128.load(toPixels, 16), point);
    point = multiplyAdd(v128.load32_splat(at, 8), v128.load(toPixels, 32), point);
    point = f32x4.div(point, f32x4.splat(f32x4.extract_lane(point, 3)));
    const isWithin = f32x4.extract_lane(point, 2) > 0 && i32x4.all_true(f32x4.lt(f32x4.abs(point), reach));
    const snapped = f32x4.div(f32x4.nearest(f32x4.mul(point, grid)), grid);
    v128.store(points + vertex * 16, isWithin ? snapped : f32x4.splat(NaN));
  }
}

/** Corner 0, 1 or 2 of the triangle whose indices start at `at`. */
export function cornerOf(points: usize, at: usize, corner: u32): v128 {
  return v128.load(points + load<u32>(at + corner * 4) * 16);
}

/** Twice the area in the picture: above zero for a front face, and NaN for one that is clipped. */
export function frontArea(first: v128, second: v128, third: v128): f32 {
  const toSecond = f32x4.sub(second, first);
  const toThird = f32x4.sub(third, first);
  return (
    f32x4.extract_lane(toSecond, 1) * f32x4.extract_lane(toThird, 0) -
    f32x4.extract_lane(toSecond, 0) * f32x4.extract_lane(toThird, 1)
  );
}

export function withSlack(nearness: f32): f32 {
  return nearness * (1 + DEPTH_SLACK) + DEPTH_ROUNDING;
}
