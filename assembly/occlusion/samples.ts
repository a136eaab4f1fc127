// A map holds, row by row, the nearness of the nearest solid at the four places where 4x MSAA samples each pixel.

import { multiplyAdd, zipHigh, zipLow } from '../common/lanes';
import { dot } from '../common/vectors';
import { cornerOf, frontArea, withSlack } from './points';

/** The GPU rounds otherwise, so a triangle shows if it comes within this many pixels of a sample. */
const EDGE_SLACK: f32 = 1.0 / 64;

function turned(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 0);
}

function firstOf(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 0, 0, 0, 0);
}

function secondOf(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 1, 1, 1);
}

function thirdOf(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 2, 2, 2, 2);
}

function highest(vector: v128): f32 {
  return max(max(f32x4.extract_lane(vector, 0), f32x4.extract_lane(vector, 1)), f32x4.extract_lane(vector, 2));
}

/** Goes through a triangle's samples. It either `covers` them, or tells whether any would show. */
export function scan(a: v128, b: v128, c: v128, map: usize, width: i32, height: i32, covers: bool): bool {
  const slack: f32 = covers ? 0 : EDGE_SLACK;
  const zero = f32x4.splat(0);
  const least = f32x4.min(f32x4.min(a, b), c);
  const most = f32x4.max(f32x4.max(a, b), c);
  const origin = f32x4.max(f32x4.ceil(f32x4.sub(least, f32x4.splat(0.875 + slack))), zero);
  const last = i32x4.trunc_sat_f32x4_s(f32x4.floor(f32x4.sub(most, f32x4.splat(0.125 - slack))));
  const left = <i32>f32x4.extract_lane(origin, 0);
  const top = <i32>f32x4.extract_lane(origin, 1);
  const columns = min(i32x4.extract_lane(last, 0) + 1, width) - left;
  const rows = min(i32x4.extract_lane(last, 1) + 1, height) - top;
  if (columns <= 0 || rows <= 0) return false;

  // A lane for each corner's weight, which is 1 there and 0 on the edge that faces it.
  const places = zipLow(f32x4.sub(a, origin), f32x4.sub(b, origin));
  const xs = turned(v128.shuffle<f32>(places, f32x4.sub(c, origin), 0, 1, 4, 4));
  const ys = turned(v128.shuffle<f32>(places, f32x4.sub(c, origin), 2, 3, 5, 5));
  const area = f32x4.splat(frontArea(a, b, c));
  const across = f32x4.div(f32x4.sub(turned(ys), ys), area);
  const down = f32x4.div(f32x4.sub(xs, turned(xs)), area);
  const atOrigin = f32x4.neg(multiplyAdd(across, xs, f32x4.mul(down, ys)));
  const weights = multiplyAdd(f32x4.add(f32x4.abs(across), f32x4.abs(down)), f32x4.splat(slack), atOrigin);

  const rises = f32x4.sub(v128.shuffle<f32>(zipHigh(a, b), c, 0, 1, 6, 6), thirdOf(least));
  const riseAcross = dot(rises, across);
  const riseDown = dot(rises, down);
  const farthest = covers ? f32x4.extract_lane(least, 2) : withSlack(f32x4.extract_lane(least, 2));
  const nearest = f32x4.splat(covers ? f32x4.extract_lane(most, 2) : withSlack(f32x4.extract_lane(most, 2)));
  const start = f32x4.splat(farthest + dot(rises, atOrigin) + slack * (abs(riseAcross) + abs(riseDown)));

  const generous = f32x4.add(weights, f32x4.max(down, zero));
  const perWeight = f32x4.div(f32x4.splat(-1), across);
  for (let row = 0; row < rows; row++) {
    const crossings = f32x4.mul(multiplyAdd(down, f32x4.splat(<f32>row), generous), perWeight);
    const from = <i32>max(0, highest(v128.and(crossings, f32x4.gt(across, zero))));
    const to = <i32>-highest(v128.bitselect(f32x4.neg(crossings), f32x4.splat(-Infinity), f32x4.lt(across, zero)));
    const y = f32x4.add(f32x4(0.125, 0.375, 0.625, 0.875), f32x4.splat(<f32>row));
    const first = multiplyAdd(firstOf(down), y, firstOf(weights));
    const second = multiplyAdd(secondOf(down), y, secondOf(weights));
    const third = multiplyAdd(thirdOf(down), y, thirdOf(weights));
    const rowStart = multiplyAdd(f32x4.splat(riseDown), y, start);
    const samples = map + (((top + row) * width + left) << 4);
    let x = f32x4.add(f32x4(0.375, 0.875, 0.125, 0.625), f32x4.splat(<f32>from));
    for (let column = from; column <= min(to, columns - 1); column++, x = f32x4.add(x, f32x4.splat(1))) {
      let signs = v128.or(multiplyAdd(firstOf(across), x, first), multiplyAdd(secondOf(across), x, second));
      signs = v128.and(v128.or(signs, multiplyAdd(thirdOf(across), x, third)), i32x4.splat(1 << 31));
      // Floats above zero compare as their bits do, and a sample outside the triangle goes below zero.
      const nearness = v128.or(i32x4.min_s(multiplyAdd(f32x4.splat(riseAcross), x, rowStart), nearest), signs);
      const at = samples + (column << 4);
      if (covers) v128.store(at, i32x4.max_s(nearness, v128.load(at)));
      else if (v128.any_true(i32x4.ge_s(nearness, v128.load(at)))) return true;
    }
  }
  return false;
}

/** Adds the front faces among `count` indices to the map. */
export function coverSamples(points: usize, indices: usize, count: u32, map: usize, width: i32, height: i32): void {
  for (let at = indices; at < indices + count * 4; at += 12) {
    const a = cornerOf(points, at, 0);
    const b = cornerOf(points, at, 1);
    const c = cornerOf(points, at, 2);
    if (frontArea(a, b, c) > 0) scan(a, b, c, map, width, height, true);
  }
}
