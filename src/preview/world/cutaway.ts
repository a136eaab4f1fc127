import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import type { Batch, SceneMesh } from '../../render/scene.ts';
import { allFlagged, cornerOf, normalOf, verticesWithin } from './triangles.ts';

// In the bundle each member of `vec3` is a getter, too slow for a loop over triangles.
const { dot, length, subtract } = vec3;

/** Twice the area, in square metres, from which a triangle that faces down is taken for a ceiling. */
const CEILING_SIZE = 0.4;
/** Nearer to the bottom than this, it is the floor of a room that was made from one box. */
const HEADROOM = 1.5;

/**
 * Makes each triangle that reaches outside `kept` visible only from the side where `inside` is. Roofs,
 * near walls and sky domes then never hide that point, from any camera, and still show behind it.
 * Other ceilings are hidden from above, as they are in Unity.
 */
export function cutAway(mesh: SceneMesh, kept: Bounds, inside: Vec3): SceneMesh {
  const indices = new Uint32Array(mesh.indices.length);
  const isKept = verticesWithin(mesh, kept);
  const [normal, corner] = [0, 1].map((): vec3 => [0, 0, 0]);
  const batches = mesh.batches.flatMap(({ firstIndex, indexCount, material }): Batch[] => {
    const end = firstIndex + indexCount;
    let [keptEnd, outerStart] = [firstIndex, end];
    for (let at = firstIndex; at < end; at += 3) {
      normalOf(mesh, at, normal);
      const isOuter = !allFlagged(mesh, at, isKept);
      const facesDown = -normal[1] > Math.max(CEILING_SIZE, length(normal) * 0.9);
      const isCeiling =
        facesDown && material.alpha === 'opaque' && cornerOf(mesh, at, corner)[1] > kept.min[1] + HEADROOM;
      const stays = material.backOnly || !(isOuter || isCeiling);
      const turns = !stays && isOuter && dot(normal, subtract(corner, inside, cornerOf(mesh, at, corner))) < 0;
      // Its author hid that side, so it is not turned but left out.
      if (turns && material.frontOnly) continue;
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
