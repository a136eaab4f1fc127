import { mat4, vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import type { SceneMesh } from '../../render/scene.ts';
import { type Copies, forEachBox, matrixOf } from './copies.ts';
import { cornerOf } from './triangles.ts';

// In the bundle each member of `vec3` is a getter, too slow for a loop over triangles.
const { cross, dot, subtract } = vec3;

export interface SightLine {
  from: Vec3;
  to: Vec3;
}

/** Glass and glows that are thinner than this hide nothing. */
const SEE_THROUGH_ALPHA = 0.6;
const CELLS = 48;
const NO_LINES: number[] = [];

const boxOf = (lines: SightLine[]): Bounds =>
  boundsOf([new Float32Array(lines.flatMap(({ from, to }) => [...from, ...to]))]);

/** Sorts lines into a grid over the ground, so that a small triangle meets only the few that pass near it. */
class LineGrid {
  readonly #box: Bounds;
  readonly #all: number[];
  readonly #cells: number[][] = Array.from({ length: CELLS * CELLS }, () => []);

  constructor(lines: SightLine[]) {
    this.#box = boxOf(lines);
    this.#all = [...lines.keys()];
    for (const [index, line] of lines.entries()) {
      const { min, max } = boxOf([line]);
      // A triangle is filed by its lowest corner, and may reach into the next cell.
      for (let row = Math.max(this.#cellOf(min[2], 2) - 1, 0); row <= this.#cellOf(max[2], 2); row++) {
        for (let column = Math.max(this.#cellOf(min[0], 0) - 1, 0); column <= this.#cellOf(max[0], 0); column++) {
          this.#cells[row * CELLS + column].push(index);
        }
      }
    }
  }

  #cellOf(value: number, axis: number): number {
    const { min, max } = this.#box;
    return Math.min(Math.max(((value - min[axis]) / (max[axis] - min[axis])) * CELLS, 0), CELLS - 1) | 0;
  }

  /** The lines that may meet the triangle at `at`. */
  near({ positions, indices }: SceneMesh, at: number): number[] {
    const { min, max } = this.#box;
    let cell = 0;
    for (let axis = 2; axis >= 0; axis--) {
      const first = positions[indices[at] * 3 + axis];
      const second = positions[indices[at + 1] * 3 + axis];
      const third = positions[indices[at + 2] * 3 + axis];
      const least = Math.min(first, second, third);
      const most = Math.max(first, second, third);
      if (!(most >= min[axis] && least <= max[axis])) return NO_LINES;
      if (axis === 1 || cell < 0) continue;
      const step = this.#cellOf(least, axis);
      cell = this.#cellOf(most, axis) <= step + 1 ? cell * CELLS + step : -1;
    }
    return cell < 0 ? this.#all : this.#cells[cell];
  }
}

const [origin, edge, otherEdge, way, offset, across] = Array.from({ length: 6 }, (): vec3 => [0, 0, 0]);

/** The part of the line that lies before the triangle, by Möller and Trumbore's test; 1 or more for a miss. */
function partBefore(mesh: SceneMesh, at: number, { from, to }: SightLine): number {
  cornerOf(mesh, at, origin);
  subtract(edge, cornerOf(mesh, at + 1, edge), origin);
  subtract(otherEdge, cornerOf(mesh, at + 2, otherEdge), origin);
  cross(across, subtract(way, to, from), otherEdge);
  const determinant = dot(edge, across);
  const u = dot(subtract(offset, from, origin), across) / determinant;
  cross(across, offset, edge);
  const v = dot(way, across) / determinant;
  const part = dot(otherEdge, across) / determinant;
  // The margin keeps a line from slipping between two triangles.
  return u >= -1e-6 && v >= -1e-6 && u + v <= 1 + 1e-6 && part >= 0 ? part : 1;
}

/** What can block a view. */
export interface Solids {
  mesh: SceneMesh;
  copies: Copies[];
}

/** Calls `visit` with where each triangle that hides things starts. */
function forEachSolid(mesh: SceneMesh, visit: (at: number) => void): void {
  for (const { firstIndex, indexCount, material } of mesh.batches) {
    if (material.blend || (material.alpha === 'blend' && material.color[3] < SEE_THROUGH_ALPHA)) continue;
    for (let at = firstIndex; at < firstIndex + indexCount; at += 3) visit(at);
  }
}

export function passesThrough({ min, max }: Bounds, { from, to }: SightLine, before: number): boolean {
  let enters = 0;
  let leaves = before;
  for (let axis = 0; axis < 3 && enters <= leaves; axis++) {
    const span = to[axis] - from[axis] || Number.MIN_VALUE;
    const low = (min[axis] - from[axis]) / span;
    const high = (max[axis] - from[axis]) / span;
    enters = Math.max(enters, Math.min(low, high));
    leaves = Math.min(leaves, Math.max(low, high));
  }
  return enters <= leaves;
}

/** Each line that meets a copy's box is taken into the copy's own space. */
function shortenByCopies(copies: Copies, lines: SightLine[], parts: number[]): void {
  const all = boxOf(lines);
  forEachBox(copies, (box, copy) => {
    for (let axis = 0; axis < 3; axis++) if (box.min[axis] > all.max[axis] || box.max[axis] < all.min[axis]) return;
    for (let index = 0; index < lines.length; index++) {
      const inward = passesThrough(box, lines[index], parts[index]) && mat4.invert([], matrixOf(copies, copy));
      if (!inward) continue;
      const [from, to] = [lines[index].from, lines[index].to].map((end) => vec3.transformMat4([], end, inward) as Vec3);
      forEachSolid(copies, (at) => {
        parts[index] = Math.min(parts[index], partBefore(copies, at, { from, to }));
      });
    }
  });
}

/** For each line, the part of it that is clear of anything solid, from 0 to 1. */
export function clearParts({ mesh, copies }: Solids, lines: SightLine[]): number[] {
  const grid = new LineGrid(lines);
  const parts = lines.map(() => 1);
  forEachSolid(mesh, (at) => {
    for (const line of grid.near(mesh, at)) parts[line] = Math.min(parts[line], partBefore(mesh, at, lines[line]));
  });
  for (const group of copies) shortenByCopies(group, lines, parts);
  return parts;
}
