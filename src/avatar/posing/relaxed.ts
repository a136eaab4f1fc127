import { glMatrix, quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { FINGERS, PHALANGES } from '../bone-limbs.ts';
import { SIDES } from '../bone-names.ts';
import { between, cross, degreesBetween, unit } from '../directions.ts';
import type { Pose } from '../pose.ts';
import { type Arm, armOf, hanging } from './arm.ts';
import type { Body } from './body.ts';
import { spreadsOf } from './clearance.ts';
import { findLeaders } from './followers.ts';
import { poseOf, type Turns } from './turns.ts';

/** A finger that is bent more than this many degrees was posed by its author. */
const POSED_BEND = 35;
/** Degrees at each joint, from the thumb to the little finger. */
const CURLS = [
  [4, 8, 8],
  [10, 16, 8],
  [14, 21, 10],
  [17, 25, 12],
  [20, 28, 14],
];

function curlFingers({ side, elbow, wrist, outward }: Arm, { map, joints }: Body, turns: Turns, handTurn: quat): void {
  const along = unit(between(elbow, wrist));
  // Rigs are made with the thumbs forward as a rule, but the knuckles know better.
  const [index, little] = ['Index', 'Little'].map((finger) => joints[map[`${side}${finger}Proximal`] ?? -1]);
  const knuckles = index && little ? unit(between(little, index)) : undefined;
  const thumbward: Vec3 = knuckles && knuckles[2] > -0.3 ? knuckles : [0, 0, 1];
  const palm = vec3.scale([0, 0, 0], cross(along, thumbward), outward) as Vec3;
  for (const [finger, name] of FINGERS.entries()) {
    const bones = PHALANGES.flatMap((phalanx) => map[side + name + phalanx] ?? []);
    if (bones.length === 0) continue;
    const [first, second, third] = bones.map((bone) => joints[bone]);
    const direction = second ? between(first, second) : along;
    if (third && degreesBetween(direction, between(second, third)) > POSED_BEND) continue;
    const axis = unit(cross(direction, palm));
    if (vec3.length(axis) === 0) continue;
    let degrees = 0;
    for (const [joint, bone] of bones.entries()) {
      degrees += CURLS[finger][joint];
      turns.set(bone, quat.multiply([], handTurn, quat.setAxisAngle([], axis, glMatrix.toRadian(degrees))));
    }
  }
}

/** Arms down and clear of the body, with elbows and fingers a little bent. An arm that its author posed stays. */
export function relaxedPose(body: Body): Pose {
  const arms = SIDES.flatMap((side) => armOf(body, side));
  if (arms.length === 0) return new Map();
  const leaders = findLeaders(body);
  const spreads = spreadsOf(arms, body, leaders);
  const turns: Turns = new Map();
  for (const [index, arm] of arms.entries()) {
    const spread = spreads[index];
    if (spread === null) continue;
    const [upperTurn, lowerTurn] = hanging(arm, spread);
    turns.set(arm.upper, upperTurn).set(arm.lower, lowerTurn);
    curlFingers(arm, body, turns, lowerTurn);
  }
  return poseOf(body, turns, leaders);
}
