import { areaNormal, dot, vectorAt } from '../common/vectors';
import { advanceWord, setWord, wordAt } from './words';

/** Just under the cosine of 60 degrees, so that rounding does not crease a six-sided tube here and there. */
const SMOOTH_COSINE: f32 = 0.4999;
/** Where more triangles than this meet at a point, an even sample of them is taken. */
const MAX_NEIGHBOURS: u32 = 64;

/** Within 0.0001 radians (Abramowitz and Stegun, 4.4.45). */
function angleBetween(first: v128, second: v128): f32 {
  const cosine = dot(first, second) / (sqrt(dot(first, first)) * sqrt(dot(second, second)));
  const size = min<f32>(abs(cosine), 1);
  const angle: f32 = sqrt<f32>(1 - size) * (1.5707288 + size * (-0.2121144 + size * (0.074261 - size * 0.0187293)));
  return cosine < 0 ? Mathf.PI - angle : angle;
}

/** Zero for a vector with no direction. */
function unit(vector: v128): v128 {
  const length = sqrt(dot(vector, vector));
  return length > 0 && length < Infinity ? f32x4.div(vector, f32x4.splat(length)) : f32x4.splat(0);
}

/**
 * For each triangle corner, the mean normal of the triangles at its point that are within 60 degrees of its
 * own, weighted by area and angle. `vertexPoints` gives vertices at one position one number. `starts` is
 * zeroed, with `pointCount` + 2 words; `corners` holds 4 bytes a corner, and `faces` 16.
 */
export function smoothNormals(
  positions: usize,
  indices: usize,
  cornerCount: u32,
  vertexPoints: usize,
  pointCount: u32,
  starts: usize,
  corners: usize,
  faces: usize,
  normals: usize,
): void {
  for (let corner: u32 = 0; corner < cornerCount; corner++) {
    advanceWord(starts, wordAt(vertexPoints, wordAt(indices, corner)) + 2, 1);
  }
  for (let point: u32 = 1; point <= pointCount; point++) advanceWord(starts, point + 1, wordAt(starts, point));

  // Lists the corners by point, each with its triangle's unit normal and, in the fourth lane, its weight.
  for (let first: u32 = 0; first < cornerCount; first += 3) {
    let here = vectorAt(positions, wordAt(indices, first));
    let next = vectorAt(positions, wordAt(indices, first + 1));
    let last = vectorAt(positions, wordAt(indices, first + 2));
    const normal = areaNormal(here, next, last);
    const direction = unit(normal);
    const area = dot(normal, direction);
    for (let corner = first; corner < first + 3; corner++) {
      const entry = advanceWord(starts, wordAt(vertexPoints, wordAt(indices, corner)) + 1, 1);
      const weight: f32 = area > 0 ? area * angleBetween(f32x4.sub(next, here), f32x4.sub(last, here)) : 0;
      setWord(corners, entry, corner);
      v128.store(faces + (entry << 4), f32x4.replace_lane(direction, 3, weight));
      const done = here;
      here = next;
      next = last;
      last = done;
    }
  }

  for (let point: u32 = 0; point < pointCount; point++) {
    const start = wordAt(starts, point);
    const end = wordAt(starts, point + 1);
    const step = (end - start + MAX_NEIGHBOURS - 1) / MAX_NEIGHBOURS;
    for (let entry = start; entry < end; entry++) {
      const own = v128.load(faces + (entry << 4));
      const limit: f32 = dot(own, own) > 0 ? SMOOTH_COSINE : -1;
      let sum = f32x4.splat(0);
      let total: f32 = 0;
      for (let other = start; other < end; other += step) {
        const face = v128.load(faces + (other << 4));
        if (dot(own, face) < limit) continue;
        sum = f32x4.add(sum, f32x4.mul(face, f32x4.splat(f32x4.extract_lane(face, 3))));
        total += f32x4.extract_lane(face, 3);
      }
      let normal = unit(f32x4.div(sum, f32x4.splat(total)));
      if (dot(normal, normal) === 0) normal = limit > 0 ? own : f32x4(0, 1, 0, 0);
      const target = normals + wordAt(corners, entry) * 12;
      v128.store64_lane(target, normal, 0);
      v128.store32_lane(target, normal, 2, 8);
    }
  }
}
