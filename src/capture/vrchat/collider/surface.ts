import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../core/geometry.ts';
import { cornerOf, type Voxels } from './voxels.ts';

/** The two sides of a sheet stay this share of their first distance apart, so that they are not welded. */
const KEPT_GAP = 0.02;

/** From a voxel to those from `least` to `most` away each way. */
function offsetsWithin({ strides }: Voxels, least: number, most: number): number[] {
  const steps = Array.from({ length: most - least + 1 }, (_, index) => least + index);
  return steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => x + y * strides[1] + z * strides[2])));
}

/**
 * A closed skin round the solid voxels, in the rows' axes, with its triangles anticlockwise from outside. It is
 * stretched over voxels that are one larger all round, which seals cracks, and then drawn in onto the surface.
 */
export function skinOf(voxels: Voxels): { positions: Float32Array; indices: Uint32Array } {
  const { origin, size, counts, strides, solid } = voxels;
  const [NEAR, SOLID] = [1, 2];
  const states = new Uint8Array(strides[2] * counts[2]);
  const around = offsetsWithin(voxels, -1, 1);
  for (const voxel of solid.keys()) {
    for (const offset of around) states[voxel + offset] |= NEAR;
    states[voxel] |= SOLID;
  }

  const aroundCorner = offsetsWithin(voxels, -2, 1);
  const numbers = new Map<number, number>();
  const positions: number[] = [];
  function vertexAt(voxel: number): number {
    const known = numbers.get(voxel);
    if (known !== undefined) return known;
    const corner = cornerOf(voxels, voxel);
    const sum: Vec3 = [0, 0, 0];
    let total = 0;
    for (const offset of aroundCorner) {
      const point = states[voxel + offset] & SOLID ? solid.get(voxel + offset) : undefined;
      if (!point) continue;
      // The nearest count by far the most, which keeps a step's edge sharp.
      const weight = 1 / vec3.squaredDistance(point, corner) ** 6;
      vec3.scaleAndAdd(sum, sum, point, weight);
      total += weight;
    }
    const drawnIn = vec3.lerp(sum, vec3.scale(sum, sum, 1 / total), corner, KEPT_GAP);
    numbers.set(voxel, numbers.size);
    positions.push(...vec3.scaleAndAdd(sum, origin, drawnIn, size));
    return numbers.size - 1;
  }

  const indices: number[] = [];
  for (let axis = 0; axis < 3; axis++) {
    const [step, u, v] = [0, 1, 2].map((next) => strides[(axis + next) % 3]);
    for (let voxel = step; voxel < states.length; voxel++) {
      if ((states[voxel] & NEAR) === (states[voxel - step] & NEAR)) continue;
      const [a, b, c, d] = [0, u, u + v, v].map((offset) => vertexAt(voxel + offset));
      if (states[voxel]) indices.push(a, c, b, a, d, c);
      else indices.push(a, b, c, a, c, d);
    }
  }
  return { positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}
