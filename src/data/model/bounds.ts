import type { Bounds } from '../../core/geometry.ts';

/** Widens `box`, the three minima and then the three maxima, to hold the points. */
function widen(box: Float64Array, positions: Float32Array): void {
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value < box[axis]) box[axis] = value;
      if (value > box[axis + 3]) box[axis + 3] = value;
    }
  }
}

/** The box around lists of x, y, z. With no points, `min` is Infinity and `max` is -Infinity. */
export function boundsOf(positionLists: Iterable<Float32Array>): Bounds {
  const box = new Float64Array(6).fill(Infinity, 0, 3).fill(-Infinity, 3);
  for (const positions of positionLists) widen(box, positions);
  return { min: [box[0], box[1], box[2]], max: [box[3], box[4], box[5]] };
}
