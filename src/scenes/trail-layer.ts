import { cached } from '../core/cached.ts';
import { AssetError } from '../core/errors.ts';
import type { Vec3 } from '../core/stats.ts';
import { boundsOf } from '../model/bounds.ts';
import type { TrailLayer } from '../render/scene.ts';
import type { Rgb } from '../trail/drawing.ts';
import { buildTrailMesh } from '../trail/mesh.ts';
import type { Trail } from '../trail/trail.ts';

const MOST_FRAMING_BOXES = 2048;
/** Each takes nearly 2 KB on its way to a software adapter. */
const MAX_DRAWN_POINTS = 2_000_000;

/** `mirror` takes Unity's left-handed axes to the scene's. The trail must have a point. */
export function trailLayerOf(trail: Trail, mirror: Vec3): TrailLayer {
  const { lines, shades, emission } = trail;
  if (shades.length > MAX_DRAWN_POINTS) {
    throw new AssetError(
      'too-large',
      `A picture holds at most ${MAX_DRAWN_POINTS} points. Set \`simplify\` or \`minDistance\`.`,
    );
  }
  const keys: number[] = [];
  const firstKeys = new Map<Rgb[], number>();
  const segments = new Float32Array(shades.length * 4);

  function addKeys(colors: Rgb[]): number {
    for (const [red, green, blue] of colors) keys.push(red * emission, green * emission, blue * emission, 1);
    return keys.length / 4 - colors.length;
  }

  for (const { first, count, radius, colors } of lines) {
    const firstKey = cached(firstKeys, colors, () => addKeys(colors));
    for (let point = first; point < first + count; point++) {
      segments[point * 4] = radius;
      segments[point * 4 + 1] = firstKey;
      segments[point * 4 + 2] = shades[Math.max(first, point - 1)] * (colors.length - 1);
      segments[point * 4 + 3] = shades[point] * (colors.length - 1);
    }
  }
  return { ...buildTrailMesh(trail), segments, keys: Float32Array.from(keys), mirror };
}

/** The corners of a few thousand boxes that hold the ink, in scene space. */
export function framingPointsOf({ points, lines }: Trail, mirror: Vec3): Float32Array {
  const step = Math.ceil(points.length / 3 / MOST_FRAMING_BOXES);
  const widest = lines.reduce((most, { radius }) => Math.max(most, radius), 0);
  const runs = lines.length > MOST_FRAMING_BOXES ? [{ first: 0, count: points.length / 3, radius: widest }] : lines;
  const corners: number[] = [];
  for (const { first, count, radius } of runs) {
    for (let start = first; start < first + count; start += step) {
      const { min, max } = boundsOf([points.subarray(start * 3, Math.min(start + step, first + count) * 3)]);
      for (let corner = 0; corner < 8; corner++) {
        for (let axis = 0; axis < 3; axis++) {
          corners.push(((corner >> axis) & 1 ? max[axis] + radius : min[axis] - radius) * mirror[axis]);
        }
      }
    }
  }
  return Float32Array.from(corners);
}
