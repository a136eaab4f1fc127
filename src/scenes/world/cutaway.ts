import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/stats.ts';
import type { Bounds } from '../../model/bounds.ts';
import type { Batch, SceneMesh } from '../../render/scene.ts';
import { cornerOf } from './sight-lines.ts';

/**
 * Makes each triangle that reaches outside `kept` visible only from the side where `inside` is. Roofs,
 * near walls and sky domes then never hide that point, from any camera, and still show behind it.
 */
export function cutAway(mesh: SceneMesh, kept: Bounds, inside: Vec3): SceneMesh {
  const indices = new Uint32Array(mesh.indices.length);
  const [first, second, third] = Array.from({ length: 3 }, (): vec3 => [0, 0, 0]);
  const isKept = (corner: vec3): boolean => {
    for (let axis = 0; axis < 3; axis++)
      if (corner[axis] < kept.min[axis] || corner[axis] > kept.max[axis]) return false;
    return true;
  };
  const batches = mesh.batches.flatMap(({ firstIndex, indexCount, material }): Batch[] => {
    const end = firstIndex + indexCount;
    let [keptEnd, outerStart] = [firstIndex, end];
    for (let at = firstIndex; at < end; at += 3) {
      cornerOf(mesh, at, first);
      cornerOf(mesh, at + 1, second);
      cornerOf(mesh, at + 2, third);
      // What is one-sided already stays as its author turned it.
      const stays = material.frontOnly || (isKept(first) && isKept(second) && isKept(third));
      const normal = vec3.cross(second, vec3.subtract(second, second, first), vec3.subtract(third, third, first));
      const turns = !stays && vec3.dot(normal, vec3.subtract(first, inside, first)) < 0;
      if (stays) keptEnd += 3;
      else outerStart -= 3;
      const to = stays ? keptEnd - 3 : outerStart;
      indices[to] = mesh.indices[at];
      indices[to + 1] = mesh.indices[at + (turns ? 2 : 1)];
      indices[to + 2] = mesh.indices[at + (turns ? 1 : 2)];
    }
    return [
      { firstIndex: outerStart, indexCount: end - outerStart, material: { ...material, frontOnly: true } },
      { firstIndex, indexCount: keptEnd - firstIndex, material },
    ].filter((batch) => batch.indexCount > 0);
  });
  return { ...mesh, indices, batches };
}
