import { glMatrix, mat4, vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../../core/geometry.ts';
import type { GaussianLayer } from '../../../render/scene.ts';
import type { Placement } from '../exhibit.ts';
import { roundTo } from './numbers.ts';

export const UNPLACED: Placement = { scale: 1, rotate: [0, 0, 0], translate: [0, 0, 0] };

/** As a job applies them: scale, then turns about x, y and z, then the move. */
export function matrixOf({ scale, rotate, translate }: Placement): mat4 {
  const [x, y, z] = rotate.map(glMatrix.toRadian);
  const matrix = mat4.fromTranslation([], translate);
  mat4.rotateX(matrix, mat4.rotateY(matrix, mat4.rotateZ(matrix, matrix, z), y), x);
  return mat4.scale(matrix, matrix, [scale, scale, scale]);
}

/** Takes what was placed as `from` says to where `to` puts it. */
export const matrixBetween = (from: Placement, to: Placement): mat4 =>
  mat4.multiply([], matrixOf(to), mat4.invert([], matrixOf(from)) as mat4);

export const middleOf = ({ min, max }: Bounds): Vec3 => vec3.lerp([], min, max, 0.5) as Vec3;
export const widthOf = ({ min, max }: Bounds): number => vec3.distance(min, max);

/** Calls `visit` with each point as `matrix` moves it, and whether the crop keeps it. */
function eachPlaced(
  points: Float32Array,
  stride: number,
  matrix: mat4,
  { min, max, center = [0, 0, 0], radius = Infinity }: NonNullable<Placement['crop']>,
  visit: (point: Vec3, isKept: boolean, index: number) => void,
): void {
  const [left, bottom, back] = min ?? [-Infinity, -Infinity, -Infinity];
  const [right, top, front] = max ?? [Infinity, Infinity, Infinity];
  const point: Vec3 = [0, 0, 0];
  for (let at = 0; at < points.length; at += stride) {
    vec3.transformMat4(point, vec3.set(point, points[at], points[at + 1], points[at + 2]), matrix);
    const isInBox =
      point[0] >= left &&
      point[0] <= right &&
      point[1] >= bottom &&
      point[1] <= top &&
      point[2] >= back &&
      point[2] <= front;
    visit(point, isInBox && vec3.squaredDistance(point, center) <= radius * radius, at / stride);
  }
}

/** The box of the points that the crop keeps, or of all if it keeps next to none. */
export function placedBounds(points: Float32Array, matrix: mat4, crop?: Placement['crop']): Bounds {
  const box: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  eachPlaced(points, 3, matrix, crop ?? {}, (point, isKept) => {
    if (!isKept) return;
    vec3.min(box.min, box.min, point);
    vec3.max(box.max, box.max, point);
  });
  return crop && !(box.max[1] > box.min[1]) ? placedBounds(points, matrix) : box;
}

/** Moves and crops an uploaded layer. `upright` is the transform that it came with. */
export function placeLayer(layer: GaussianLayer, upright: mat4, placement: Placement): void {
  const transform = mat4.multiply([], matrixOf(placement), upright) as number[];
  const hidden = placement.crop && (layer.hidden ?? new Uint8Array(layer.count));
  Object.assign(layer, { transform, hidden });
  if (!hidden) return;
  eachPlaced(layer.centers, 4, transform, placement.crop ?? {}, (_, isKept, index) => {
    hidden[index] = Number(!isKept);
  });
}

/** `next`, moved so that the point now at `from` comes to `to`. `size` sets the rounding. */
export function carrying(now: Placement, next: Placement, from: Vec3, to: Vec3, size: number): Placement {
  const landing = vec3.transformMat4([], from, matrixBetween(now, next));
  return {
    ...next,
    translate: next.translate.map((step, axis) => roundTo(step + to[axis] - landing[axis], size)) as Vec3,
  };
}

/** `next`, with the crop taken along. The box stays upright, so this suits moves, scaling and half turns. */
export function withCropAlong(now: Placement, next: Placement, size: number): Placement {
  if (!now.crop) return next;
  const matrix = matrixBetween(now, next);
  const [min, max, center] = [now.crop.min, now.crop.max, now.crop.center].map(
    (point) => point && (vec3.transformMat4([], point, matrix) as Vec3).map((value) => roundTo(value, size)),
  ) as (Vec3 | undefined)[];
  const box = min && max ? { min: vec3.min([], min, max), max: vec3.max([], min, max) } : { min, max };
  const radius = now.crop.radius && roundTo((now.crop.radius * next.scale) / now.scale, size);
  const entries = Object.entries({ ...box, center: center ?? (radius && next.translate), radius });
  return { ...next, crop: Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}
