import { vec3 } from 'gl-matrix';
import type { Mesh, Submesh } from '../../data/model/model.ts';

// In the bundle each member of `vec3` is a getter, too slow for a loop over triangles.
const { add, cross, dot, length, set, subtract } = vec3;

/**
 * Whether a surface makes sense only with its back faces hidden: a sky dome, a room made of inward faces,
 * an outline hull, or a sign of two faces back to back. Such a one is closed and holds no volume. All
 * others look better with both sides drawn, since imported winding is often wrong.
 */
export function needsCulling({ positions, indices }: Mesh, { start, count }: Submesh): boolean {
  const origin = indices[start] * 3;
  const [first, second, third, normal, normalSum] = Array.from({ length: 5 }, (): vec3 => [0, 0, 0]);
  const load = (corner: vec3, vertex: number): vec3 =>
    set(
      corner,
      positions[vertex * 3] - positions[origin],
      positions[vertex * 3 + 1] - positions[origin + 1],
      positions[vertex * 3 + 2] - positions[origin + 2],
    );
  let area = 0;
  let volume = 0;
  for (let at = start; at < start + count; at += 3) {
    load(first, indices[at]);
    subtract(second, load(second, indices[at + 1]), first);
    subtract(third, load(third, indices[at + 2]), first);
    cross(normal, second, third);
    add(normalSum, normalSum, normal);
    area += length(normal);
    volume += dot(first, normal);
  }
  return length(normalSum) < area * 0.01 && volume <= area ** 1.5 * 1e-7;
}
