import type { Vector3 } from './model.ts';

export interface Bounds {
  min: Vector3;
  max: Vector3;
}

/** The box around lists of x, y, z. With no points, `min` is Infinity and `max` is -Infinity. */
export function boundsOf(positionLists: Iterable<Float32Array>): Bounds {
  const min: Vector3 = [Infinity, Infinity, Infinity];
  const max: Vector3 = [-Infinity, -Infinity, -Infinity];
  for (const positions of positionLists) {
    for (let axis = 0; axis < 3; axis++) {
      let low = min[axis];
      let high = max[axis];
      for (let at = axis; at < positions.length; at += 3) {
        const value = positions[at];
        if (value < low) low = value;
        if (value > high) high = value;
      }
      min[axis] = low;
      max[axis] = high;
    }
  }
  return { min, max };
}
