import { vec3 } from 'gl-matrix';
import { cached } from '../core/cached.ts';
import type { Vec3 } from '../core/geometry.ts';
import { boundsOf } from '../data/model/bounds.ts';
import { joinArrays } from '../data/model/join-arrays.ts';
import type { Rgb } from '../data/trail/drawing.ts';
import { thin } from '../data/trail/polyline.ts';
import type { Line, Trail } from '../data/trail/trail.ts';
import type { TrailLayer } from '../render/scene.ts';

/** The part of a drawing's size by which framing may miss its ink. The picture's margin is wider. */
const FRAMING_TOLERANCE = 0.005;
const POINT_FLOATS = 8;

function writeRecords(records: Float32Array, { points, shades }: Trail, line: Line, firstKey: number): void {
  const { first, count, radius, colors } = line;
  for (let point = first; point < first + count; point++) {
    const at = point * POINT_FLOATS;
    for (let axis = 0; axis < 3; axis++) records[at + axis] = points[point * 3 + axis];
    records[at + 3] = shades[point] * (colors.length - 1);
    records[at + 4] = radius;
    records[at + 5] = firstKey;
    records[at + 6] = point > first ? 1 : 0;
  }
}

/** `mirror` takes Unity's left-handed axes to the scene's. The trail must have a point. */
export function trailLayerOf(trail: Trail, mirror: Vec3): TrailLayer {
  const { lines, shades, emission } = trail;
  const keys: number[] = [];
  const firstKeys = new Map<Rgb[], number>();
  const records = new Float32Array(shades.length * POINT_FLOATS);

  function addKeys(colors: Rgb[]): number {
    for (const [red, green, blue] of colors) keys.push(red * emission, green * emission, blue * emission, 1);
    return keys.length / 4 - colors.length;
  }

  for (const line of lines) {
    const firstKey = cached(firstKeys, line.colors, () => addKeys(line.colors));
    writeRecords(records, trail, line, firstKey);
  }
  return { points: records, keys: Float32Array.from(keys), mirror };
}

/** The corners of a cube about each centre, or the centres alone where it has no size. */
function cornersAbout(centres: Float32Array, reach: number, mirror: Vec3): Float32Array {
  const corners = new Float32Array(centres.length * (reach > 0 ? 8 : 1));
  for (let at = 0, to = 0; at < centres.length; at += 3) {
    for (let corner = 0; corner < (reach > 0 ? 8 : 1); corner++) {
      for (let axis = 0; axis < 3; axis++) {
        corners[to++] = (centres[at + axis] + ((corner >> axis) & 1 ? reach : -reach)) * mirror[axis];
      }
    }
  }
  return corners;
}

/** Points that hold the ink, in scene space: those of a fine line, and the corners of cubes along a wide one. */
export function framingPointsOf({ points, lines }: Trail, mirror: Vec3): Float32Array {
  const { min, max } = boundsOf([points]);
  const tolerance = vec3.distance(min, max) * FRAMING_TOLERANCE;
  const held = lines.map(({ first, count, radius }) => {
    const centres = thin(points.slice(first * 3, (first + count) * 3), Math.max(tolerance, radius / 4));
    return cornersAbout(centres, radius > tolerance ? radius : 0, mirror);
  });
  return joinArrays(Float32Array, held);
}
