import type { mat4 } from 'gl-matrix';
import { clamp } from '../../core/numbers.ts';

// These change a line's points, three numbers each, in place, and return the part that is left.

/** Stands in for 0, since VRCMarker's shader hides a vertex that has any coordinate at 0. */
const NEARLY_ZERO = 1e-6;
/** GPUs read smaller numbers as 0. */
const SMALLEST_COORDINATE = 1e-30;
/** Past this depth a span is cut in its middle, so that no shape of line can make the work quadratic. */
const MAX_FREE_DEPTH = 24;

export function squaredDistance(points: Float32Array, from: number, to: number): number {
  const x = points[to] - points[from];
  const y = points[to + 1] - points[from + 1];
  const z = points[to + 2] - points[from + 2];
  return x * x + y * y + z * z;
}

function copyPoint(points: Float32Array, from: number, to: number): void {
  points[to] = points[from];
  points[to + 1] = points[from + 1];
  points[to + 2] = points[from + 2];
}

export function transformPoints(points: Float32Array, matrix: mat4): Float32Array {
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    points[at] = matrix[0] * x + matrix[4] * y + matrix[8] * z + matrix[12];
    points[at + 1] = matrix[1] * x + matrix[5] * y + matrix[9] * z + matrix[13];
    points[at + 2] = matrix[2] * x + matrix[6] * y + matrix[10] * z + matrix[14];
  }
  return points;
}

export function avoidZeros(points: Float32Array): Float32Array {
  for (let at = 0; at < points.length; at++) {
    if (Math.abs(points[at]) < SMALLEST_COORDINATE) points[at] = NEARLY_ZERO;
  }
  return points;
}

/** Drops each point that is no further than `minDistance` from the last one kept. The line keeps its ends. */
export function thin(points: Float32Array, minDistance: number): Float32Array {
  let kept = 0;
  for (let at = 3; at < points.length; at += 3) {
    const least = at === points.length - 3 ? 0 : minDistance;
    if (squaredDistance(points, kept, at) <= least * least) continue;
    kept += 3;
    copyPoint(points, at, kept);
  }
  return kept + 3 < points.length ? points.subarray(0, kept + 3) : points;
}

/** Each pass moves every inner point halfway to the middle of its neighbours. The last may be a part of one. */
export function smooth(points: Float32Array, passes: number): Float32Array {
  for (let left = passes; left > 0; left--) {
    const pull = Math.min(left, 1) / 2;
    for (let axis = 0; axis < 3; axis++) {
      let previous = points[axis];
      for (let at = axis + 3; at < points.length - 3; at += 3) {
        const value = points[at];
        points[at] += ((previous + points[at + 3]) / 2 - value) * pull;
        previous = value;
      }
    }
  }
  return points;
}

/** The point between `first` and `last` that is furthest from the segment joining them, or -1 if all are near it. */
function furthestOutside(points: Float32Array, first: number, last: number, tolerance: number): number {
  const lineX = points[last] - points[first];
  const lineY = points[last + 1] - points[first + 1];
  const lineZ = points[last + 2] - points[first + 2];
  const squaredLength = squaredDistance(points, first, last) || 1;
  let furthest = -1;
  let most = tolerance * tolerance;
  for (let at = first + 3; at < last; at += 3) {
    const x = points[at] - points[first];
    const y = points[at + 1] - points[first + 1];
    const z = points[at + 2] - points[first + 2];
    const along = clamp((x * lineX + y * lineY + z * lineZ) / squaredLength, 0, 1);
    const squared = (x - along * lineX) ** 2 + (y - along * lineY) ** 2 + (z - along * lineZ) ** 2;
    if (squared > most) {
      most = squared;
      furthest = at;
    }
  }
  return furthest;
}

/** Ramer, Douglas and Peucker's method: no dropped point is further than `tolerance` from the line that is left. */
export function simplify(points: Float32Array, tolerance: number): Float32Array {
  if (points.length <= 6) return points;
  const kept = [0];

  function split(first: number, last: number, depth: number): void {
    const furthest = furthestOutside(points, first, last, tolerance);
    if (furthest < 0) {
      kept.push(last);
      return;
    }
    const cut = depth < MAX_FREE_DEPTH ? furthest : Math.floor((first + last) / 6) * 3;
    split(first, cut, depth + 1);
    split(cut, last, depth + 1);
  }

  split(0, points.length - 3, 0);
  for (const [index, from] of kept.entries()) copyPoint(points, from, index * 3);
  return points.subarray(0, kept.length * 3);
}
