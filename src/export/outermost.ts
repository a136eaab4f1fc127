import { vec3 } from 'gl-matrix';
import { cached } from '../core/cached.ts';
import type { Vec3 } from '../core/geometry.ts';
import { islandsOf } from '../data/model/islands.ts';

/** Toward the faces, edges and corners of a cube. */
const OUTWARD = Array.from({ length: 27 }, (_, at) =>
  [at % 3, Math.floor(at / 3) % 3, Math.floor(at / 9)].map((step) => step - 1),
).filter((way) => way.some(Boolean));

const DIAGONALS = OUTWARD.filter((way) => way.every(Boolean) && way[0] > 0);

function farthestAlong(positions: Float32Array, vertices: number[], [x, y, z]: vec3): number {
  let [farthest, most] = [vertices[0], -Infinity];
  for (const vertex of vertices) {
    const reach = positions[vertex * 3] * x + positions[vertex * 3 + 1] * y + positions[vertex * 3 + 2] * z;
    if (reach > most) [farthest, most] = [vertex, reach];
  }
  return farthest;
}

/** The vertices that give a mesh its size and outline. */
export function outermostOf(positions: Float32Array): number[] {
  const vertices = Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  return OUTWARD.map((way) => farthestAlong(positions, vertices, way));
}

/** The two ends of a part, and what lies farthest to each side of the line between them. */
function spanOf(positions: Float32Array, vertices: number[]): { corners: number[]; area: number } {
  const point = (vertex: number): Vec3 => [positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]];
  const between = (from: number, to: number): vec3 => vec3.subtract([], point(to), point(from));
  const pairs = DIAGONALS.map((way) =>
    [way, vec3.negate([], way)].map((toward) => farthestAlong(positions, vertices, toward)),
  );
  const lengthOf = ([from, to]: number[]): number => vec3.length(between(from, to));
  const [ends] = pairs.toSorted((a, b) => lengthOf(b) - lengthOf(a));
  const along = vec3.normalize([], between(ends[0], ends[1]));
  const [across] = pairs
    .flat()
    .map((vertex) => between(ends[0], vertex))
    .map((offset) => vec3.scaleAndAdd([], offset, along, -vec3.dot(offset, along)))
    .sort((a, b) => vec3.length(b) - vec3.length(a));
  const sides = [across, vec3.negate([], across)].map((way) => farthestAlong(positions, vertices, way));
  return { corners: [...ends, ...sides], area: lengthOf(ends) * vec3.length(across) };
}

/** Four corners for each of the `most` largest separate parts. `firsts` names one vertex for all at a point. */
export function cornersOfParts(
  positions: Float32Array,
  indices: Uint32Array,
  firsts: Uint32Array,
  most: number,
): number[] {
  const islands = islandsOf(
    indices.map((vertex) => firsts[vertex]),
    firsts.length,
  );
  const parts = new Map<number, number[]>();
  for (const [vertex, first] of firsts.entries())
    if (vertex === first) cached(parts, islands[vertex], () => []).push(vertex);
  const spans = [...parts.values()].map((vertices) => spanOf(positions, vertices)).sort((a, b) => b.area - a.area);
  return spans.slice(0, most).flatMap(({ corners }) => corners);
}
