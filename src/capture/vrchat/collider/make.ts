import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { ReadContext } from '../../../core/context.ts';
import type { Vec3 } from '../../../core/geometry.ts';
import { type Capture, withoutHarmonics } from '../../../data/splat/source.ts';
import { readTable } from '../../../data/splat/table.ts';
import { subjectOf } from '../../subject/subject.ts';
import { packedSize } from '../download-size.ts';
import type { Collider } from './collider.ts';
import { fillFloor } from './ground.ts';
import { skinOf } from './surface.ts';
import { voxelize } from './voxels.ts';

/** Haze holds no one up. */
const LEAST_OPACITY = 0.1;
/** In voxels: how far simplifying may always move the surface. */
const TOLERANCE = 0.1;
/** It is simplified further to stay within these, which give a larger place more. */
const [ROOM_TRIANGLES, MOST_TRIANGLES, SHARE_KEPT] = [19_000, 80_000, 1 / 15];
const UNUSED = 2 ** 32 - 1;

function simplify(positions: Float32Array, indices: Uint32Array, tolerance: number): Uint32Array {
  const triangles = Math.min(MOST_TRIANGLES, Math.max(ROOM_TRIANGLES, Math.floor((SHARE_KEPT * indices.length) / 3)));
  let kept = indices;
  for (
    let error = tolerance, round = 0;
    round === 0 || (kept.length > 3 * triangles && round < 12);
    error *= 1.5, round++
  ) {
    [kept] = MeshoptSimplifier.simplify(kept, positions, 3, round === 0 ? 0 : 3 * triangles, error, [
      'ErrorAbsolute',
      'Prune',
    ]);
  }
  return kept;
}

export async function makeCollider(capture: Capture, context: ReadContext): Promise<Collider | null> {
  const subject = await subjectOf(capture, context);
  if (!subject) return null;
  const table = await readTable(withoutHarmonics(capture), LEAST_OPACITY, context);
  await MeshoptSimplifier.ready;
  return context.stage('transform', () => {
    const voxels = voxelize(table, subject.bounds);
    fillFloor(voxels);
    if (voxels.solid.size === 0) return null;
    const skin = skinOf(voxels);
    const indices = simplify(skin.positions, skin.indices, TOLERANCE * voxels.size);
    if (indices.length === 0) return null;

    const [places, count] = MeshoptSimplifier.compactMesh(indices);
    const positions = new Float32Array(3 * count);
    const [min, max] = [Infinity, -Infinity].map((far): Vec3 => [far, far, far]);
    for (const [vertex, place] of places.entries()) {
      for (let axis = 0; axis < 3 && place !== UNUSED; axis++) {
        const value = skin.positions[3 * vertex + axis] * (axis === 1 ? -1 : 1);
        positions[3 * place + axis] = value;
        min[axis] = Math.min(min[axis], value);
        max[axis] = Math.max(max[axis], value);
      }
    }
    // Unity takes the side that the cross product of the edges points to for the front, and mirroring turned it.
    indices.reverse();
    const downloadBytes = Math.round(
      packedSize(new Uint8Array(positions.buffer)) + packedSize(new Uint8Array(indices.buffer)),
    );
    return { positions, indices, bounds: { min, max }, downloadBytes };
  });
}
