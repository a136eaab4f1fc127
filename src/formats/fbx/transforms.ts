import { quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import type { Matrix, Quaternion, Transform } from '../../data/model/model.ts';
import { identityMatrix, matrixOf } from '../../data/model/nodes.ts';
import type { Properties } from './objects.ts';

/** The axes in the order that they turn, by the value of `RotationOrder`. */
const ROTATION_ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 2, 0],
  [1, 0, 2],
  [2, 0, 1],
  [2, 1, 0],
];

function eulerRotation(degrees: Vec3, order = 0): Quaternion {
  const rotation: Quaternion = [0, 0, 0, 1];
  for (const axis of ROTATION_ORDERS[order] ?? ROTATION_ORDERS[0]) {
    if (degrees[axis] === 0) continue;
    const half = (degrees[axis] * Math.PI) / 360;
    const turn: Quaternion = [0, 0, 0, Math.cos(half)];
    turn[axis] = Math.sin(half);
    quat.multiply(rotation, turn, rotation);
  }
  return rotation;
}

/** Pre- and post-rotation and the order count only while `RotationActive` is set. */
function nodeRotation(properties: Properties): Quaternion {
  const degrees = properties.vector('Lcl Rotation');
  if (!properties.number('RotationActive', 1) || properties.number('RotationSpaceForLimitOnly', 0)) {
    return eulerRotation(degrees);
  }
  const rotation = eulerRotation(properties.vector('PreRotation'));
  const post = eulerRotation(properties.vector('PostRotation'));
  quat.multiply(rotation, rotation, eulerRotation(degrees, properties.number('RotationOrder', 0)));
  quat.multiply(rotation, rotation, quat.conjugate(post, post));
  return rotation;
}

export interface NodeTransform extends Transform {
  /** The rotation pivot, to which the node's origin has been moved, as Unity does. */
  pivot: Vec3;
}

/**
 * FBX's chain T Roff Rp Rpre R Rpost⁻¹ Rp⁻¹ Soff Sp S Sp⁻¹, in metres, from the node's pivot to its parent's.
 */
export function readTransform(properties: Properties, parentPivot: Vec3, unit: number): NodeTransform {
  const rotation = nodeRotation(properties);
  const scale = properties.vector('Lcl Scaling', 1);
  const pivot = properties.vector('RotationPivot');
  const scalingPivot = properties.vector('ScalingPivot');
  const rotationOffset = properties.vector('RotationOffset');
  const position = properties.vector('Lcl Translation');

  const translation = properties.vector('ScalingOffset');
  for (let axis = 0; axis < 3; axis++) translation[axis] += (scalingPivot[axis] - pivot[axis]) * (1 - scale[axis]);
  vec3.transformQuat(translation, translation, rotation);
  for (let axis = 0; axis < 3; axis++) {
    translation[axis] += position[axis] + rotationOffset[axis] + pivot[axis];
    translation[axis] = translation[axis] * unit - parentPivot[axis];
    pivot[axis] *= unit;
  }
  return { translation, rotation, scale, pivot };
}

/** From a mesh's control points to its node's space. Children do not inherit it. Null where it moves nothing. */
export function geometricMatrix(properties: Properties, pivot: Vec3, unit: number): Matrix | null {
  const translation = properties.vector('GeometricTranslation');
  for (let axis = 0; axis < 3; axis++) translation[axis] = translation[axis] * unit - pivot[axis];
  const rotation = eulerRotation(properties.vector('GeometricRotation'));
  const scale = properties.vector('GeometricScaling', 1);
  const movesNothing = [0, 1, 2].every((axis) => translation[axis] === 0 && rotation[axis] === 0 && scale[axis] === 1);
  return movesNothing ? null : matrixOf({ translation, rotation, scale });
}

/** Sends the file's right, up and front axes to X, Y and Z. Settings that make no sense are ignored. */
export function axesMatrix(settings: Properties): Matrix {
  const matrix = identityMatrix();
  const names = ['CoordAxis', 'UpAxis', 'FrontAxis'];
  const axes = names.map((name, row) => settings.number(name, row));
  if (![0, 1, 2].every((axis) => axes.includes(axis))) return matrix;
  matrix.fill(0, 0, 12);
  for (const [row, name] of names.entries())
    matrix[axes[row] * 4 + row] = settings.number(`${name}Sign`, 1) < 0 ? -1 : 1;
  return matrix;
}

export function metresPerUnit(settings: Properties): number {
  const centimetres = settings.number('UnitScaleFactor', 1);
  return (centimetres > 0 ? centimetres : 1) / 100;
}
