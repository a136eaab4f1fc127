import { glMatrix, quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { between, degreesBetween, unit } from '../directions.ts';
import type { Body } from './body.ts';

/** Degrees from the vertical, for an arm that hangs. */
const FOREARM_SPREAD = 3;
const UPPER_ARM_FORWARD = -2;
const FOREARM_FORWARD = 14;
/** An elbow that is bent more than this was posed by its author. */
const POSED_BEND = 60;

export interface Arm {
  side: string;
  upper: number;
  lower: number;
  shoulder: Vec3;
  elbow: Vec3;
  wrist: Vec3;
  /** 1 where it lies toward +X. A mirrored rig has its left on the right. */
  outward: number;
}

/** None where there is no arm, or it is to stay as it is. */
export function armOf({ map, joints, centroids }: Body, side: string): Arm[] {
  const upper = map[`${side}UpperArm`];
  if (upper === undefined) return [];
  const [lower = upper, hand] = [map[`${side}LowerArm`], map[`${side}Hand`]];
  // The last bone of an arm reaches about twice as far as the middle of its flesh.
  const end = vec3.lerp([0, 0, 0], joints[lower], centroids[lower] ?? joints[lower], 2) as Vec3;
  const [shoulder, wrist] = [joints[upper], hand === undefined ? end : joints[hand]];
  const elbow = lower === upper ? (vec3.lerp([0, 0, 0], shoulder, wrist, 0.5) as Vec3) : joints[lower];
  const [upperArm, forearm] = [between(shoulder, elbow), between(elbow, wrist)];
  if (!(vec3.length(upperArm) > 0 && vec3.length(forearm) > 0) || degreesBetween(upperArm, forearm) > POSED_BEND)
    return [];
  return [{ side, upper, lower, shoulder, elbow, wrist, outward: wrist[0] < joints[map.hips ?? 0][0] ? -1 : 1 }];
}

/** The turns of the upper arm and the forearm. */
export function hanging({ shoulder, elbow, wrist, outward, upper, lower }: Arm, spread: number): [quat, quat] {
  const direction = (out: number, forward: number): Vec3 =>
    unit([
      outward * Math.sin(glMatrix.toRadian(out)),
      -Math.cos(glMatrix.toRadian(out)),
      Math.tan(glMatrix.toRadian(forward)),
    ]);
  const first = quat.rotationTo([], unit(between(shoulder, elbow)), direction(spread, UPPER_ARM_FORWARD));
  const forearm = vec3.transformQuat([], unit(between(elbow, wrist)), first);
  const bend = quat.rotationTo([], forearm, direction(spread + FOREARM_SPREAD, FOREARM_FORWARD));
  return [first, upper === lower ? first : quat.multiply([], bend, first)];
}
