import { cached } from '../../core/cached.ts';
import type { Mesh } from '../../data/model/model.ts';
import { type Layer, triangulatePolygons } from '../../data/model/polygons.ts';
import type { ObjLines, Statement } from './lines.ts';
import { splitStatement } from './mtl.ts';

/** Unity's name for the faces that are in no group. */
const DEFAULT_GROUP = 'default';

/** Consecutive faces with one material. */
interface Run {
  firstCorner: number;
  corners: number;
  polygons: number;
  material: string | undefined;
}

export interface Groups {
  runs: Map<string, Run[]>;
  /** What follows each `mtllib`. */
  libraries: Set<string>;
}

/** As in Unity, `g` starts a mesh and `o` does not. */
export function listGroups({ statements, cornerPoints, polygonCount }: ObjLines): Groups {
  const groups: Groups = { runs: new Map(), libraries: new Set() };
  let group = DEFAULT_GROUP;
  let material: string | undefined;
  let previous: Statement = { text: '', corners: 0, polygons: 0 };
  for (const statement of [...statements, { text: '', corners: cornerPoints.length, polygons: polygonCount }]) {
    const polygons = statement.polygons - previous.polygons;
    const corners = statement.corners - previous.corners;
    if (polygons > 0)
      cached(groups.runs, group, () => []).push({ firstCorner: previous.corners, corners, polygons, material });
    previous = statement;
    const [keyword, rest] = splitStatement(statement.text);
    if (keyword === 'g') group = rest || DEFAULT_GROUP;
    else if (keyword === 'usemtl') material = rest;
    else if (keyword === 'mtllib') groups.libraries.add(rest);
  }
  return groups;
}

function cornersOf(all: Int32Array, runs: Run[]): Int32Array {
  const corners = new Int32Array(runs.reduce((sum, run) => sum + run.corners, 0));
  let at = 0;
  for (const run of runs) {
    corners.set(all.subarray(run.firstCorner, run.firstCorner + run.corners), at);
    at += run.corners;
  }
  return corners;
}

/**
 * Renumbers `indices` from 0, keeping complements, and returns the old numbers. Without this, each of
 * many small groups would cost as much as the whole file.
 */
function renumber(indices: Int32Array): number[] {
  const numbers = new Map<number, number>();
  for (let at = 0; at < indices.length; at++) {
    const complement = indices[at] >> 31;
    indices[at] = cached(numbers, indices[at] ^ complement, () => numbers.size) ^ complement;
  }
  return [...numbers.keys()];
}

/** A value that is not there is NaN. */
function pick(values: Float64Array, width: number, elements: number[] | undefined): Float64Array {
  if (!elements || values.length === 0) return values;
  const picked = new Float64Array(elements.length * width);
  for (let at = 0; at < picked.length; at++)
    picked[at] = values[elements[Math.floor(at / width)] * width + (at % width)];
  return picked;
}

export function readGroup(
  lines: ObjLines,
  name: string,
  runs: Run[],
): { mesh: Mesh; materials: (string | undefined)[] } {
  const corners = cornersOf(lines.cornerPoints, runs);
  const narrowed = (indices: Int32Array, valueCount: number): number[] | undefined =>
    valueCount > indices.length * 64 ? renumber(indices) : undefined;
  const layer = (values: Float64Array, width: number, indices: Int32Array): Layer | undefined =>
    values.length > 0
      ? { values: pick(values, width, narrowed(indices, values.length)), width, indices, per: 'corner' }
      : undefined;

  const slots = new Map<string | undefined, number>();
  const polygonMaterials = new Int32Array(runs.reduce((sum, run) => sum + run.polygons, 0));
  let polygon = 0;
  for (const run of runs) {
    polygonMaterials.fill(
      cached(slots, run.material, () => slots.size),
      polygon,
      polygon + run.polygons,
    );
    polygon += run.polygons;
  }

  const usedPoints = narrowed(corners, lines.points.length);
  const colors = pick(lines.colors, 4, usedPoints);
  const uvIndices = cornersOf(lines.cornerUvs, runs);
  const normalIndices = cornersOf(lines.cornerNormals, runs);
  const { attributes, positions, indices, submeshes, submeshMaterials } = triangulatePolygons(name, {
    points: pick(lines.points, 3, usedPoints),
    scale: 1,
    corners,
    layers: {
      // Where only some faces have normals, all are better computed.
      normals: normalIndices.includes(-1) ? undefined : layer(lines.normals, 3, normalIndices),
      uv0: uvIndices.some((index) => index >= 0) ? layer(lines.uvs, 2, uvIndices) : undefined,
      colors: colors.length > 0 ? { values: colors, width: 4, per: 'point' } : undefined,
    },
    polygonMaterials,
    materialCount: slots.size,
  });
  const names = [...slots.keys()];
  return {
    mesh: { name, positions, indices, submeshes, ...attributes, blendShapes: [] },
    materials: submeshMaterials.map((slot) => names[slot]),
  };
}
