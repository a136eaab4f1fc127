import { cornerOf, frontArea } from './points';
import { scan } from './samples';
import { isBuried } from './tiles';

/** In square pixels. A triangle with less area may face either way once the GPU has rounded it. */
const SURE_AREA: f32 = 1;
/** One with less than this is too thin to scan. */
const LEAST_AREA: f32 = 1e-3;

function copyTriangle(from: usize, to: usize): usize {
  store<u64>(to, load<u64>(from));
  store<u32>(to, load<u32>(from, 8), 8);
  return to + 12;
}

/** Copies the triangles that may show, and returns how many indices they have. `side` is 1, -1, or 0 for both. */
export function keepShown(
  points: usize,
  indices: usize,
  count: u32,
  map: usize,
  width: i32,
  height: i32,
  side: f32,
  kept: usize,
): u32 {
  let to = kept;
  for (let at = indices; at < indices + count * 4; at += 12) {
    const a = cornerOf(points, at, 0);
    const b = cornerOf(points, at, 1);
    const c = cornerOf(points, at, 2);
    const area = frontArea(a, b, c);
    if (area * side < -SURE_AREA) continue;
    const most = f32x4.max(f32x4.max(a, b), c);
    // A clipped corner makes the area NaN, which keeps the triangle.
    if (abs(area) >= 0 && isBuried(f32x4.min(f32x4.min(a, b), c), most, map, width, height)) continue;
    if (!(abs(area) > LEAST_AREA) || scan(a, b, c, map, width, height, false)) to = copyTriangle(at, to);
  }
  return <u32>(to - kept) >> 2;
}

/**
 * The same for triangles whose corners the GPU will move. In parts of its distance, a corner moves by at most
 * `share`, plus `sharePerNearness` times its nearness. A whole part is `focal` pixels.
 */
export function keepShownShells(
  points: usize,
  indices: usize,
  count: u32,
  map: usize,
  width: i32,
  height: i32,
  share: f32,
  sharePerNearness: f32,
  focal: f32,
  kept: usize,
): u32 {
  let to = kept;
  for (let at = indices; at < indices + count * 4; at += 12) {
    const a = cornerOf(points, at, 0);
    const b = cornerOf(points, at, 1);
    const c = cornerOf(points, at, 2);
    const most = f32x4.max(f32x4.max(a, b), c);
    const nearness = f32x4.extract_lane(most, 2);
    const moved = share + sharePerNearness * nearness;
    const reach = f32x4.mul(f32x4.replace_lane(f32x4.splat(focal), 2, nearness), f32x4.splat(moved / (1 - moved)));
    const least = f32x4.sub(f32x4.min(f32x4.min(a, b), c), reach);
    if (!(moved < 0.5) || !isBuried(least, f32x4.add(most, reach), map, width, height)) to = copyTriangle(at, to);
  }
  return <u32>(to - kept) >> 2;
}
