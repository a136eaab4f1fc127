import type { Bounds } from '../../core/geometry.ts';

export const emptyBounds = (): Bounds => ({
  min: [Infinity, Infinity, Infinity],
  max: [-Infinity, -Infinity, -Infinity],
});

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

/** The box around points once a matrix has moved them, with no copy of them. */
export function boundsUnder(positions: Float32Array, matrix: ArrayLike<number>, into = emptyBounds()): Bounds {
  const { min, max } = into;
  for (let axis = 0; axis < 3; axis++) {
    const x = matrix[axis];
    const y = matrix[axis + 4];
    const z = matrix[axis + 8];
    let least = Infinity;
    let most = -Infinity;
    for (let at = 0; at < positions.length; at += 3) {
      const value = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z;
      if (value < least) least = value;
      if (value > most) most = value;
    }
    min[axis] = Math.fround(least + matrix[axis + 12]);
    max[axis] = Math.fround(most + matrix[axis + 12]);
  }
  return into;
}
