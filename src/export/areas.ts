import type { Mesh } from '../data/model/model.ts';

/** The area of a list of triangles in space, and in the first UV set. */
export function areasOf({ positions, uv0 }: Mesh, indices: Uint32Array): { area: number; uvArea: number } {
  const doubled = (values: Float32Array, width: number, at: number, axis: number, other: number): number => {
    const first = indices[at] * width;
    const second = indices[at + 1] * width;
    const third = indices[at + 2] * width;
    return (
      (values[second + axis] - values[first + axis]) * (values[third + other] - values[first + other]) -
      (values[second + other] - values[first + other]) * (values[third + axis] - values[first + axis])
    );
  };
  let [area, uvArea] = [0, 0];
  for (let at = 0; at < indices.length; at += 3) {
    area +=
      Math.sqrt(
        doubled(positions, 3, at, 0, 1) ** 2 +
          doubled(positions, 3, at, 1, 2) ** 2 +
          doubled(positions, 3, at, 2, 0) ** 2,
      ) / 2 || 0;
    if (uv0) uvArea += Math.abs(doubled(uv0, 2, at, 0, 1)) / 2 || 0;
  }
  return { area, uvArea };
}
