import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/stats.ts';
import { type Bounds, boundsOf } from '../../model/bounds.ts';
import type { SceneMesh } from '../../render/scene.ts';
import { cornerOf } from './triangles.ts';

export interface SightLine {
  from: Vec3;
  to: Vec3;
}

/** Glass and glows that are thinner than this hide nothing. */
const SEE_THROUGH_ALPHA = 0.6;

const boxOf = (lines: SightLine[]): Bounds =>
  boundsOf([new Float32Array(lines.flatMap(({ from, to }) => [...from, ...to]))]);

/** Whether the triangle at `at` in the indices lies wholly to one side of the box. */
function misses({ positions, indices }: SceneMesh, at: number, { min, max }: Bounds): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const first = positions[indices[at] * 3 + axis];
    const second = positions[indices[at + 1] * 3 + axis];
    const third = positions[indices[at + 2] * 3 + axis];
    if (first < min[axis] && second < min[axis] && third < min[axis]) return true;
    if (first > max[axis] && second > max[axis] && third > max[axis]) return true;
  }
  return false;
}

const [origin, edge, otherEdge, way, offset, across] = Array.from({ length: 6 }, (): vec3 => [0, 0, 0]);

/** The part of the line that lies before the triangle, by Möller and Trumbore's test; 1 or more for a miss. */
function partBefore(mesh: SceneMesh, at: number, { from, to }: SightLine): number {
  cornerOf(mesh, at, origin);
  vec3.subtract(edge, cornerOf(mesh, at + 1, edge), origin);
  vec3.subtract(otherEdge, cornerOf(mesh, at + 2, otherEdge), origin);
  vec3.cross(across, vec3.subtract(way, to, from), otherEdge);
  const determinant = vec3.dot(edge, across);
  const u = vec3.dot(vec3.subtract(offset, from, origin), across) / determinant;
  vec3.cross(across, offset, edge);
  const v = vec3.dot(way, across) / determinant;
  const part = vec3.dot(otherEdge, across) / determinant;
  // The margin keeps a line from slipping between two triangles.
  return u >= -1e-6 && v >= -1e-6 && u + v <= 1 + 1e-6 && part >= 0 ? part : 1;
}

/** For each line, the part of it that is clear of anything solid, from 0 to 1. */
export function clearParts(mesh: SceneMesh, lines: SightLine[]): number[] {
  const all = boxOf(lines);
  const boxes = lines.map((line) => boxOf([line]));
  const parts = lines.map(() => 1);
  for (const { firstIndex, indexCount, material } of mesh.batches) {
    if (material.alpha === 'blend' && material.color[3] < SEE_THROUGH_ALPHA) continue;
    for (let at = firstIndex; at < firstIndex + indexCount; at += 3) {
      if (misses(mesh, at, all)) continue;
      for (let line = 0; line < lines.length; line++) {
        if (!misses(mesh, at, boxes[line])) parts[line] = Math.min(parts[line], partBefore(mesh, at, lines[line]));
      }
    }
  }
  return parts;
}
