import { mat2d, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { doubleArea } from '../../data/model/areas.ts';
import type { TextureUse } from '../../data/model/model.ts';
import { axesOf, eyeOf, type Size, slopeOf } from '../../render/camera.ts';
import type { Orbit } from '../../render/scene.ts';
import type { PictureOptions } from '../options.ts';
import type { MaterialRun, MergedGeometry } from './merge.ts';

// In the bundle each member of `vec3` is a getter, too slow for a loop over triangles.
const { distance, dot, subtract, transformMat4 } = vec3;

const MOST_SAMPLES = 256;
/** The part of a surface that gets at least the detail asked for. The rest is mostly stretched or collapsed UVs. */
const SERVED_PART = 0.85;
/** What lies beside the picture may still reach into it between the samples. */
const OUT_OF_VIEW_WEIGHT = 1e-4;

/** A turntable has `frames`, and the viewer sets `closeUp`. */
export type LookOptions = PictureOptions & { frames?: number; closeUp?: boolean };

/** How large a metre is in the picture, at most, within a ball. Negative where the ball is out of view. */
export type TextureDetail = (centre: Vec3, radius: number) => number;

/** For the viewer, which can go as near as it likes. */
export const FULL_DETAIL: TextureDetail = () => Infinity;

/** The detail that a camera sees. One that `circles` its target comes as near to every side. */
export function detailFrom(orbit: Orbit, { width, height }: Size, circles = false): TextureDetail {
  const [eye, { right, up, back }] = [eyeOf(orbit), axesOf(orbit)];
  const slope = slopeOf(orbit.fieldOfView);
  const offset: Vec3 = [0, 0, 0];
  return (centre, radius) => {
    subtract(offset, centre, eye);
    const depth = circles ? orbit.distance - distance(centre, orbit.target) : -dot(offset, back);
    const reach = (depth + radius) * slope;
    const isSeen =
      circles ||
      (Math.abs(dot(offset, up)) < reach + radius && Math.abs(dot(offset, right)) < (reach * width) / height + radius);
    const nearest = Math.max(Math.abs(depth) - radius / 2, Math.min(radius, orbit.distance) / 2);
    return ((isSeen ? 1 : -1) * height) / (2 * slope * nearest);
  };
}

/** One of a run's triangles. */
export interface Sample {
  /** The area, in square metres, that it stands for. */
  area: number;
  /** How much it matters to the picture. */
  weight: number;
  /** How many pixels one unit of each set of texture coordinates spans. */
  pixelsPerRepeat: [number, number];
}

/** An even spread of a run's triangles. Of many copies, the first stands for all. */
export function sampleRun(geometry: MergedGeometry, run: MaterialRun, detail: TextureDetail): Sample[] {
  const { positions, uvs, secondUvs = uvs, indices, transform } = geometry;
  const scale = transform ? Math.hypot(transform[0], transform[1], transform[2]) : 1;
  const triangles = run.topology ? 0 : run.indexCount / 3;
  const count = Math.min(triangles, MOST_SAMPLES);
  const samples: Sample[] = [];
  for (let sample = 0; sample < count; sample++) {
    const at = run.firstIndex + Math.floor((sample * triangles) / count) * 3;
    let squares = 0;
    const centre: Vec3 = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      squares += doubleArea(positions, 3, indices, at, axis, (axis + 1) % 3) ** 2;
      for (let corner = at; corner < at + 3; corner++) centre[axis] += positions[indices[corner] * 3 + axis] / 3;
    }
    if (!(squares > 0)) continue;
    if (transform) transformMat4(centre, centre, transform);
    const side = Math.sqrt(Math.sqrt(squares)) * scale;
    const pixelsPerMetre = detail(centre, side);
    const spanOf = (set: Float32Array): number =>
      (side * Math.abs(pixelsPerMetre)) / Math.sqrt(Math.abs(doubleArea(set, 2, indices, at, 0, 1)));
    const area = ((side * side) / 2) * (triangles / count);
    const weight = pixelsPerMetre > 0 ? area : area * OUT_OF_VIEW_WEIGHT;
    samples.push({ area, weight, pixelsPerRepeat: [spanOf(uvs), spanOf(secondUvs)] });
  }
  return samples;
}

/** The side that a square texture needs on these triangles, where it is spread thinnest. */
export function sideNeeded(samples: Sample[], { uvSet, uvTransform }: TextureUse): number {
  const tiles = Math.sqrt(Math.abs(uvTransform ? mat2d.determinant(uvTransform) : 1));
  let unserved = samples.reduce((sum, { weight }) => sum + weight, 0) * SERVED_PART;
  for (const sample of samples.toSorted((a, b) => a.pixelsPerRepeat[uvSet] - b.pixelsPerRepeat[uvSet])) {
    unserved -= sample.weight;
    if (unserved <= 0) return sample.pixelsPerRepeat[uvSet] / tiles;
  }
  return 0;
}
