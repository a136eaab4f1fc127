import { glMatrix, mat4, vec3 } from 'gl-matrix';
import { AssetError } from '../core/errors.ts';
import type { Vec3 } from '../core/geometry.ts';
import type { Framing, Orbit } from './scene.ts';

const FIELD_OF_VIEW = 45;
const FRONT_YAW = 90;
const THREE_QUARTER_TURN = -30;
const DEFAULT_PITCH = 10;
const VIEW_TURNS = { front: 0, side: -90, back: 180 };
/** The part of the picture's width or height that a tightly fitted subject fills. */
const FILL = 0.94;
export const NEAR_PER_DISTANCE = 1 / 50;
/** For an exact camera, which cuts nothing away. Any nearer, and close surfaces flicker on OpenGL adapters. */
const EXACT_NEAR_PER_DISTANCE = 1e-3;
/** A cutaway ends this far along the way from the eye to the subject. */
const CUTAWAY = 0.8;

export interface Size {
  width: number;
  height: number;
}

export interface CameraOptions extends Size {
  yaw?: number;
  pitch?: number;
  view?: keyof typeof VIEW_TURNS;
  eye?: Vec3;
  target?: Vec3;
  fov?: number;
  near?: number;
}

export interface Axes {
  right: Vec3;
  up: Vec3;
  /** From the target to the eye. */
  back: Vec3;
}

/** Built from the angles, so that looking straight up or down is no special case. */
export function axesOf({ yaw, pitch }: Pick<Orbit, 'yaw' | 'pitch'>): Axes {
  const [cosYaw, sinYaw] = [Math.cos(glMatrix.toRadian(yaw)), Math.sin(glMatrix.toRadian(yaw))];
  const [cosPitch, sinPitch] = [Math.cos(glMatrix.toRadian(pitch)), Math.sin(glMatrix.toRadian(pitch))];
  return {
    right: [sinYaw, 0, -cosYaw],
    up: [-cosYaw * sinPitch, cosPitch, -sinYaw * sinPitch],
    back: [cosYaw * cosPitch, sinPitch, sinYaw * cosPitch],
  };
}

export function moved(point: Vec3, direction: Vec3, distance: number): Vec3 {
  return vec3.scaleAndAdd([0, 0, 0], point, direction, distance) as Vec3;
}

export const eyeOf = (orbit: Orbit): Vec3 => moved(orbit.target, axesOf(orbit).back, orbit.distance);

export const slopeOf = (fieldOfView: number): number => Math.tan(glMatrix.toRadian(fieldOfView) / 2);

export const nearOf = (orbit: Orbit): number => orbit.near ?? orbit.distance * NEAR_PER_DISTANCE;

/** The camera at `eye` that looks at `target`, level, with nothing cut away. */
export function orbitFrom(eye: Vec3, target: Vec3, fieldOfView = FIELD_OF_VIEW): Orbit {
  const [x, y, z] = vec3.subtract([], eye, target);
  const distance = Math.hypot(x, y, z);
  if (distance === 0)
    throw new AssetError('bad-option', 'The eye and the target are the same point. Move one of them.');
  const level = Math.hypot(x, z);
  const yaw = level === 0 ? FRONT_YAW : glMatrix.toDegree(Math.atan2(z, x));
  const pitch = glMatrix.toDegree(Math.atan2(y, level));
  return { target, distance, yaw, pitch, fieldOfView, near: distance * EXACT_NEAR_PER_DISTANCE };
}

/** Scene space to the camera's, which looks along -Z. */
export function viewMatrix(orbit: Orbit): mat4 {
  const { right, up, back } = axesOf(orbit);
  const view = mat4.transpose([], [...right, 0, ...up, 0, ...back, 0, 0, 0, 0, 1]);
  return mat4.translate(view, view, vec3.negate([], eyeOf(orbit)));
}

/** Scene space to clip space. Depth falls from 1 at the near plane to 0 at infinity, so there is no far plane. */
export function viewProjection(orbit: Orbit, { width, height }: Size): mat4 {
  const focal = 1 / slopeOf(orbit.fieldOfView);
  const near = nearOf(orbit);
  const projection: mat4 = [(focal * height) / width, 0, 0, 0, 0, focal, 0, 0, 0, 0, 0, -1, 0, 0, near, 0];
  return mat4.multiply([], projection, viewMatrix(orbit));
}

/** How far the points reach along `direction`. Points that are not finite are left out. */
function reach(points: Float32Array, [x, y, z]: Vec3): number {
  let most = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const along = points[at] * x + points[at + 1] * y + points[at + 2] * z;
    if (along > most && along < Infinity) most = along;
  }
  return most;
}

function anglesOf(framing: Framing, options: CameraOptions): Pick<Orbit, 'yaw' | 'pitch'> {
  const front = framing.frontYaw ?? FRONT_YAW;
  const fallback = options.view
    ? { yaw: front + VIEW_TURNS[options.view], pitch: 0 }
    : { yaw: framing.yaw ?? front + THREE_QUARTER_TURN, pitch: framing.pitch ?? DEFAULT_PITCH };
  return { yaw: options.yaw ?? fallback.yaw, pitch: options.pitch ?? fallback.pitch };
}

const fieldOf = (framing: Framing, { fov }: CameraOptions): number =>
  fov ?? framing.orbit?.fieldOfView ?? FIELD_OF_VIEW;

/** The tangents of half the horizontal and vertical angles within which the subject has to stay. */
function subjectSlopes(framing: Framing, options: CameraOptions): [across: number, upward: number] {
  const upward = slopeOf(fieldOf(framing, options)) * FILL;
  return [(upward * options.width) / options.height, upward];
}

function middleAndRadius(points: Float32Array, directions: Vec3[]): { middle: Vec3; radius: number } {
  let middle: Vec3 = [0, 0, 0];
  const halfSizes = directions.map((direction) => {
    const [most, least] = [reach(points, direction), -reach(points, moved([0, 0, 0], direction, -1))];
    middle = moved(middle, direction, (most + least) / 2);
    return (most - least) / 2;
  });
  const radius = Math.hypot(...halfSizes);
  if (!(radius > 0 && radius < Infinity)) {
    throw new AssetError('nothing-drawn', 'It has nothing of any size to draw. Check that it holds visible geometry.');
  }
  return { middle, radius };
}

/** The nearest that an eye on the line from `target` along `back` can be, with every point in view. */
function distanceToFit(points: Float32Array, target: Vec3, axes: Axes, slopes: number[], radius: number): number {
  const { right, up, back } = axes;
  const planes = [right, up].flatMap((side, axis) => [1, -1].map((sign) => moved(back, side, sign / slopes[axis])));
  const distances = planes.map((plane) => reach(points, plane) - vec3.dot(target, plane));
  // A thin subject that points at the eye would otherwise touch it.
  return Math.max(...distances, reach(points, back) - vec3.dot(target, back) + radius / 4);
}

function withCutaway({ points, cutaway }: Framing, orbit: Orbit): Orbit {
  if (!cutaway) return orbit;
  const { back } = axesOf(orbit);
  return { ...orbit, near: (vec3.dot(eyeOf(orbit), back) - reach(points, back)) * CUTAWAY };
}

/** The camera that shows the subject centred and as large as it can be. */
function fitSubject(framing: Framing, options: CameraOptions): Orbit {
  const { points, zoomOut = 1 } = framing;
  const angles = anglesOf(framing, options);
  const axes = axesOf(angles);
  const slopes = subjectSlopes(framing, options);
  const { middle, radius } = middleAndRadius(points, [axes.right, axes.up, axes.back]);
  // Perspective enlarges the near parts, so the best aim is where each pair of side planes meets.
  let target = middle;
  for (const [axis, side] of [axes.right, axes.up].entries()) {
    const [most, least] = [1, -1].map((sign) => reach(points, moved(axes.back, side, sign / slopes[axis])));
    target = moved(target, side, ((most - least) * slopes[axis]) / 2 - vec3.dot(middle, side));
  }
  target = options.target ?? target;
  const distance = distanceToFit(points, target, axes, slopes, radius) * zoomOut;
  return withCutaway(framing, { distance, ...angles, ...framing.orbit, ...aimOf(framing, options, target) });
}

function aimOf(framing: Framing, options: CameraOptions, middle: Vec3): Pick<Orbit, 'target' | 'fieldOfView'> {
  return { target: options.target ?? framing.orbit?.target ?? middle, fieldOfView: fieldOf(framing, options) };
}

const cutAt = ({ near }: CameraOptions, orbit: Orbit): Orbit => (near === undefined ? orbit : { ...orbit, near });

/** The camera that the options give, with what they leave out fitted to the subject. */
export function fitCamera(framing: Framing, options: CameraOptions): Orbit {
  const { eye, target, fov } = options;
  if (!eye) return cutAt(options, fitSubject(framing, options));
  const orbit = orbitFrom(eye, target ?? fitSubject(framing, options).target, fov);
  const { back } = axesOf(orbit);
  // A target far beyond the subject only gives the direction.
  const depth = vec3.dot(eye, back) + reach(framing.points, vec3.negate([], back) as Vec3);
  return cutAt(
    options,
    depth > 0 && depth < orbit.distance ? { ...orbit, near: depth * EXACT_NEAR_PER_DISTANCE } : orbit,
  );
}

/** One full turn about the subject's upright axis, at one distance that holds it in every frame. */
export function fitTurn(framing: Framing, options: CameraOptions, frames: number): Orbit[] {
  const turnFrom = <First extends { yaw: number }>(first: First): First[] =>
    Array.from({ length: frames }, (_, frame) => ({ ...first, yaw: first.yaw + (360 * frame) / frames }));
  if (options.eye) return turnFrom(fitCamera(framing, options));
  const { points, zoomOut = 1 } = framing;
  const { middle, radius } = middleAndRadius(points, Object.values(axesOf({ yaw: FRONT_YAW, pitch: 0 })));
  const slopes = subjectSlopes(framing, options);
  const turn = turnFrom({ ...anglesOf(framing, options), ...framing.orbit, ...aimOf(framing, options, middle) });
  const distances = turn.map((frame) => distanceToFit(points, frame.target, axesOf(frame), slopes, radius));
  const distance = Math.max(...distances) * zoomOut;
  return turn.map((frame) => cutAt(options, withCutaway(framing, { distance, ...frame })));
}

/**
 * The most pixels that a point in view shifts by, for each part of its depth that it moves. Away from the middle, a move
 * toward the eye shifts it as well.
 */
export const greatestFocal = ({ fieldOfView }: Orbit, { width, height }: Size): number =>
  Math.hypot(height / slopeOf(fieldOfView), width, height) / 2;
