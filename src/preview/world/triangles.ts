import { vec3 } from 'gl-matrix';
import type { Bounds } from '../../core/geometry.ts';
import type { SceneMesh } from '../../render/scene.ts';

// In the bundle each member of `vec3` is a getter, too slow for a loop over triangles.
const { cross, set, subtract } = vec3;

// `at` counts a mesh's indices throughout: a triangle is the three from there.

export function cornerOf({ positions, indices }: SceneMesh, at: number, into: vec3): vec3 {
  const vertex = indices[at] * 3;
  return set(into, positions[vertex], positions[vertex + 1], positions[vertex + 2]);
}

const [first, second] = [0, 1].map((): vec3 => [0, 0, 0]);

/** As long as twice the triangle's area. */
export function normalOf(mesh: SceneMesh, at: number, into: vec3): vec3 {
  cornerOf(mesh, at, first);
  subtract(second, cornerOf(mesh, at + 1, second), first);
  return cross(into, second, subtract(into, cornerOf(mesh, at + 2, into), first));
}

/** A flag for each vertex. */
export function verticesWithin({ positions }: SceneMesh, { min, max }: Bounds): Uint8Array {
  const flags = new Uint8Array(positions.length / 3).fill(1);
  for (let axis = 0; axis < 3; axis++) {
    const [least, most] = [min[axis], max[axis]];
    for (let vertex = 0; vertex < flags.length; vertex++) {
      const value = positions[vertex * 3 + axis];
      if (!(value >= least && value <= most)) flags[vertex] = 0;
    }
  }
  return flags;
}

export const allFlagged = ({ indices }: SceneMesh, at: number, flags: Uint8Array): boolean =>
  (flags[indices[at]] & flags[indices[at + 1]] & flags[indices[at + 2]]) === 1;
