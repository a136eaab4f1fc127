import { glMatrix, quat, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { FINGERS, PHALANGES } from '../bone-limbs.ts';
import { SIDES } from '../bone-names.ts';
import type { Pose } from '../pose.ts';
import { subtreeOf } from '../skeleton.ts';
import { type Body, between, unit } from './body.ts';
import { Flank } from './flank.ts';
import { type Flesh, fleshOf } from './flesh.ts';
import { findLeaders } from './followers.ts';
import { pivot, poseOf, type Turns } from './turns.ts';

const DOWN: Vec3 = [0, -1, 0];
/** Degrees. An arm hangs at least this far out from the vertical, and goes farther in steps until it is clear. */
const LEAST_SPREAD = 12;
const SPREAD_STEP = 3;
const MOST_SPREAD = 75;
const FOREARM_SPREAD = 3;
const UPPER_ARM_FORWARD = -2;
const FOREARM_FORWARD = 14;
/** An elbow or finger that is bent more than this was posed by its author. */
const POSED_BEND = { elbow: 60, finger: 35 };
/** Degrees at each joint, from the thumb to the little finger. */
const CURLS = [
  [4, 8, 8],
  [10, 16, 8],
  [14, 21, 10],
  [17, 25, 12],
  [20, 28, 14],
];
/** Of the arm's length: the room that is left beside the body. */
const GAP = 0.015;
/** Of the upper arm. Nearer the shoulder than this, an arm always meets the body. */
const ARMPIT = 0.75;
/** The part of an arm's points that may touch, as a cuff or a frill does. */
const MAY_TOUCH = 0.02;
const MOST_POINTS = 400;

interface Arm {
  side: string;
  upper: number;
  lower: number;
  shoulder: Vec3;
  elbow: Vec3;
  wrist: Vec3;
  /** 1 where it lies toward +X. A mirrored rig has its left on the right. */
  outward: number;
}

const degreesBetween = (a: Vec3, b: Vec3): number => glMatrix.toDegree(vec3.angle(a, b));
const cross = (a: Vec3, b: Vec3): Vec3 => vec3.cross([0, 0, 0], a, b) as Vec3;

function armOf({ map, joints, centroids }: Body, side: string): Arm[] {
  const upper = map[`${side}UpperArm`];
  if (upper === undefined) return [];
  const [lower = upper, hand] = [map[`${side}LowerArm`], map[`${side}Hand`]];
  // The last bone of an arm reaches about twice as far as the middle of its flesh.
  const end = vec3.lerp([0, 0, 0], joints[lower], centroids[lower] ?? joints[lower], 2) as Vec3;
  const [shoulder, wrist] = [joints[upper], hand === undefined ? end : joints[hand]];
  const elbow = lower === upper ? (vec3.lerp([0, 0, 0], shoulder, wrist, 0.5) as Vec3) : joints[lower];
  const [upperArm, forearm] = [between(shoulder, elbow), between(elbow, wrist)];
  if (!(vec3.length(upperArm) > 0 && vec3.length(forearm) > 0) || degreesBetween(upperArm, forearm) > POSED_BEND.elbow)
    return [];
  return [{ side, upper, lower, shoulder, elbow, wrist, outward: wrist[0] < joints[map.hips ?? 0][0] ? -1 : 1 }];
}

/** The turns of the upper arm and the forearm. */
function hanging({ shoulder, elbow, wrist, outward, upper, lower }: Arm, spread: number): [quat, quat] {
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

/** Points of the arm's own flesh, past the armpit. What dangles from it, such as a wide sleeve, is left out. */
function pointsOf(
  arm: Arm,
  { map }: Body,
  flesh: Flesh[],
  leaders: Map<number, number>,
): { point: Vec3; isUpper: boolean }[] {
  const own = new Set(
    Object.entries(map)
      .filter(([role]) => role.startsWith(arm.side) && !/Leg|Foot|Toes|Eye|Shoulder/.test(role))
      .map(([, node]) => node),
  );
  for (const [node, leader] of leaders) if (own.has(leader)) own.add(node);
  const line = between(arm.shoulder, arm.elbow);
  const found: number[] = [];
  for (const { positions, owners } of flesh) {
    for (let vertex = 0; vertex < owners.length; vertex++) {
      if (own.has(owners[vertex]))
        found.push(positions[vertex * 3], positions[vertex * 3 + 1], positions[vertex * 3 + 2]);
    }
  }
  // Fingers have most of an arm's vertices, so the points are thinned by place and not by count.
  const cell = vec3.distance(arm.shoulder, arm.wrist) / 24;
  const points = new Map<number, { point: Vec3; isUpper: boolean }>();
  for (let at = 0; at < found.length && points.size < MOST_POINTS * 4; at += 3) {
    const key =
      Math.round(found[at] / cell) +
      Math.round(found[at + 1] / cell) * 2 ** 10 +
      Math.round(found[at + 2] / cell) * 2 ** 20;
    if (points.has(key)) continue;
    const point: Vec3 = [found[at], found[at + 1], found[at + 2]];
    const along = vec3.dot(between(arm.shoulder, point), line) / vec3.squaredLength(line);
    if (along > ARMPIT) points.set(key, { point, isUpper: along < 1 });
  }
  return [...points.values()];
}

/** The least spread at which the arm is clear of the trunk, the legs and whatever they wear. Null to leave it. */
function clearSpread(
  arm: Arm,
  body: Body,
  flesh: Flesh[],
  leaders: Map<number, number>,
  isTrunk: Uint8Array,
): number | null {
  const { shoulder, elbow, wrist } = arm;
  const length = vec3.distance(shoulder, elbow) + vec3.distance(elbow, wrist);
  const flank = new Flank(shoulder, arm.outward, length * 1.6);
  for (const mesh of flesh) flank.add(mesh, isTrunk);
  const points = pointsOf(arm, body, flesh, leaders);
  const present = degreesBetween(between(shoulder, wrist), DOWN);
  const tries: { spread: number; touching: number }[] = [];
  const moved: Vec3 = [0, 0, 0];
  for (let spread = LEAST_SPREAD; spread <= Math.min(present, MOST_SPREAD); spread += SPREAD_STEP) {
    const [upperTurn, lowerTurn] = hanging(arm, spread);
    const upperMove = pivot(upperTurn, shoulder, shoulder);
    const lowerMove = pivot(lowerTurn, elbow, vec3.transformMat4([0, 0, 0], elbow, upperMove) as Vec3);
    let touching = 0;
    for (const { point, isUpper } of points) {
      vec3.transformMat4(moved, point, isUpper ? upperMove : lowerMove);
      if (flank.depthOf(moved) > (isUpper ? 0 : -length * GAP)) touching++;
    }
    if (touching <= points.length * MAY_TOUCH) return spread;
    tries.push({ spread, touching });
  }
  // An arm that is never clear lies under a cape, or starts inside a round body.
  const least = Math.min(...tries.map(({ touching }) => touching));
  return tries.find(({ touching }) => touching <= least + points.length * MAY_TOUCH)?.spread ?? null;
}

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
    if (third && degreesBetween(direction, between(second, third)) > POSED_BEND.finger) continue;
    const axis = unit(cross(direction, palm));
    if (vec3.length(axis) === 0) continue;
    let degrees = 0;
    for (const [joint, bone] of bones.entries()) {
      degrees += CURLS[finger][joint];
      turns.set(bone, quat.multiply([], handTurn, quat.setAxisAngle([], axis, glMatrix.toRadian(degrees))));
    }
  }
}

/** Marks the nodes that belong to neither arm nor the head, whose hair gives way. */
function trunkOf(body: Body, leaders: Map<number, number>): Uint8Array {
  const isTrunk = new Uint8Array(body.joints.length).fill(1);
  const tops = [body.map.leftUpperArm, body.map.rightUpperArm, body.map.head].filter((node) => node !== undefined);
  for (const node of tops.flatMap((top) => subtreeOf(body, top))) isTrunk[node] = 0;
  const { nodes } = body.model;
  for (const node of nodes.keys()) if (isTrunk[leaders.get(node) ?? nodes[node].parent] === 0) isTrunk[node] = 0;
  return isTrunk;
}

/** Arms down and clear of the body, with elbows and fingers a little bent. An arm that its author posed stays. */
export function relaxedPose(body: Body): Pose {
  const arms = SIDES.flatMap((side) => armOf(body, side));
  if (arms.length === 0) return new Map();
  const leaders = findLeaders(body);
  const flesh = fleshOf(body.model);
  const isTrunk = trunkOf(body, leaders);
  const spreads = arms.map((arm) => clearSpread(arm, body, flesh, leaders, isTrunk));
  const turns: Turns = new Map();
  for (const [index, arm] of arms.entries()) {
    const spread = spreads[index];
    if (spread === null) continue;
    // Arms that differ only by the rounding of the search would look lopsided.
    const alike = spreads.filter((other) => other !== null && Math.abs(other - spread) <= 2 * SPREAD_STEP) as number[];
    const [upperTurn, lowerTurn] = hanging(arm, Math.max(...alike));
    turns.set(arm.upper, upperTurn).set(arm.lower, lowerTurn);
    curlFingers(arm, body, turns, lowerTurn);
  }
  return poseOf(body, turns, leaders);
}
