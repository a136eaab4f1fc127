import { glMatrix, vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';

export const between = (from: Vec3, to: Vec3): Vec3 => vec3.subtract([0, 0, 0], to, from) as Vec3;
export const unit = (direction: Vec3): Vec3 => vec3.normalize([0, 0, 0], direction) as Vec3;
export const cross = (a: Vec3, b: Vec3): Vec3 => vec3.cross([0, 0, 0], a, b) as Vec3;
export const degreesBetween = (a: Vec3, b: Vec3): number => glMatrix.toDegree(vec3.angle(a, b));
