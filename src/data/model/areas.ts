import type { Mesh } from './model.ts';

/** Twice the area that the triangle at `at` has in the plane of two axes, for values of `width` a vertex. */
export function doubleArea(
  values: Float32Array,
  width: number,
  indices: Uint32Array,
  at: number,
  axis: number,
  other: number,
): number {
  const first = indices[at] * width;
  const second = indices[at + 1] * width;
  const third = indices[at + 2] * width;
  return (
    (values[second + axis] - values[first + axis]) * (values[third + other] - values[first + other]) -
    (values[second + other] - values[first + other]) * (values[third + axis] - values[first + axis])
  );
}

/** The area of a list of triangles in space, and in the first UV set. */
export function areasOf({ positions, uv0 }: Mesh, indices: Uint32Array): { area: number; uvArea: number } {
  let [area, uvArea] = [0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) squares += doubleArea(positions, 3, indices, at, axis, (axis + 1) % 3) ** 2;
    area += Math.sqrt(squares) / 2 || 0;
    if (uv0) uvArea += Math.abs(doubleArea(uv0, 2, indices, at, 0, 1)) / 2 || 0;
  }
  return { area, uvArea };
}
