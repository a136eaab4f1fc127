import { vec3 } from 'gl-matrix';
import type { HumanoidMap } from '../../avatar/bone-names.ts';
import type { Flesh } from '../../avatar/posing/flesh.ts';
import { positionOf } from '../../avatar/skeleton.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import type { Model } from '../../data/model/model.ts';

/** Where a head is, with its hair, ears and hat. */
export interface Head {
  /** The vertices that a portrait must hold. */
  points: Float32Array;
  bounds: Bounds;
  /** The height of the eyes. */
  face: number;
}

/** Of what is above the neck: how far below it the sides of a head may hang, and half the width of a chin. */
const DEEPEST_CHIN = 0.3;
const FACE_MIDDLE = 0.1;
/** A hat or halo that hangs from no bone of the head counts within this many of the head's widths. */
const LOOSE_HAT = 1;
/** Where the eyes are between the chin and the crown, if no bone tells. */
const EYE_LEVEL = 0.4;

function select(flesh: Flesh[], takes: (owner: number, x: number, y: number, z: number) => boolean): Float32Array {
  const chosen = new Float32Array(flesh.reduce((sum, { positions }) => sum + positions.length, 0));
  let length = 0;
  for (const { positions, owners } of flesh) {
    for (let at = 0; at < positions.length; at += 3) {
      if (!takes(owners[at / 3], positions[at], positions[at + 1], positions[at + 2])) continue;
      for (let axis = 0; axis < 3; axis++) chosen[length++] = positions[at + axis];
    }
  }
  return chosen.subarray(0, length);
}

/** Marks `tops` and all that hangs from them. */
function marking({ nodes }: Model, tops: (number | undefined)[]): Uint8Array {
  const marks = new Uint8Array(nodes.length);
  for (const [index, { parent }] of nodes.entries()) marks[index] = tops.includes(index) ? 1 : (marks[parent] ?? 0);
  return marks;
}

/** False for a mascot that is all head, whose face may be anywhere on it. */
export function hasTrunk(model: Model, map: HumanoidMap, flesh: Flesh[]): boolean {
  const isOther = marking(model, [map.head, map.leftUpperArm, map.rightUpperArm, map.leftLowerLeg, map.rightLowerLeg]);
  return flesh.some(({ owners }) => owners.some((owner) => !isOther[owner]));
}

/** Null where nothing follows the head's bone, or the neck's. */
export function findHead(model: Model, map: HumanoidMap, flesh: Flesh[]): Head | null {
  return headFrom(model, map, map.head, flesh) ?? headFrom(model, map, map.neck, flesh);
}

function headFrom(model: Model, map: HumanoidMap, bone: number | undefined, flesh: Flesh[]): Head | null {
  if (bone === undefined) return null;
  const isHead = marking(model, [bone]);
  const whole = boundsOf([select(flesh, (owner) => isHead[owner] === 1)]);
  const top = whole.max[1];
  if (!(top > whole.min[1])) return null;
  // Some rigs have the joint in the middle of the head or above it, and an FBX may have it anywhere.
  const joint = positionOf(model.nodes[bone]);
  const skull = boundsOf([select(flesh, (owner) => owner === bone)]);
  const neck = Math.min(Math.max(joint[1], whole.min[1]), top);
  const shoulder = positionOf(model.nodes[map.leftUpperArm ?? bone])[1];
  const lowest = Math.min(neck - (top - neck) * DEEPEST_CHIN, shoulder);
  // Hair hangs behind and at the sides, so what is in front and in the middle is the face, however low.
  const middle = (top - neck) * FACE_MIDDLE;
  const front = boundsOf([
    select(flesh, (owner, x, _y, z) => isHead[owner] === 1 && z > joint[2] + middle && Math.abs(x - joint[0]) < middle),
  ]);
  const chin = Math.min(neck, front.min[1], Math.max(skull.min[1] < top ? skull.min[1] : whole.min[1], lowest));

  const own = boundsOf([select(flesh, (owner, _x, y) => isHead[owner] === 1 && y >= chin)]);
  const [middleX, , middleZ] = vec3.lerp([], own.min, own.max, 0.5);
  const reach = Math.max(own.max[0] - own.min[0], top - chin) * LOOSE_HAT * 0.5;
  const isArm = marking(model, [map.leftUpperArm, map.rightUpperArm]);
  const points = select(flesh, (owner, x, y, z) => {
    if (y < chin || isArm[owner]) return false;
    return (
      isHead[owner] === 1 || (Math.abs(x - middleX) < reach && Math.abs(z - middleZ) < reach && y < 2 * top - chin)
    );
  });
  const eye: Vec3 | undefined = map.leftEye === undefined ? undefined : positionOf(model.nodes[map.leftEye]);
  const face = eye && eye[1] > chin && eye[1] < top ? eye[1] : chin + (top - chin) * EYE_LEVEL;
  return { points, bounds: boundsOf([points]), face };
}
