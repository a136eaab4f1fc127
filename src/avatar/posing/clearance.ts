import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { between, degreesBetween } from '../directions.ts';
import { subtreeOf } from '../skeleton.ts';
import { type Arm, hanging } from './arm.ts';
import type { Body } from './body.ts';
import { Flank } from './flank.ts';
import { type Flesh, fleshOf } from './flesh.ts';
import { pivot } from './turns.ts';

const DOWN: Vec3 = [0, -1, 0];
/** Degrees. An arm hangs at least this far out from the vertical, and goes farther in steps until it is clear. */
const LEAST_SPREAD = 12;
const SPREAD_STEP = 3;
const MOST_SPREAD = 75;
/** Of the arm's length: the room that is left beside the body. */
const GAP = 0.015;
/** Of the upper arm. Nearer the shoulder than this, an arm always meets the body. */
const ARMPIT = 0.75;
/** The part of an arm's points that may touch, as a cuff or a frill does. */
const MAY_TOUCH = 0.02;
const MOST_POINTS = 1600;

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
  for (let at = 0; at < found.length && points.size < MOST_POINTS; at += 3) {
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

/** Marks the nodes that belong to neither arm nor the head, whose hair gives way. */
function trunkOf(body: Body, leaders: Map<number, number>): Uint8Array {
  const isTrunk = new Uint8Array(body.joints.length).fill(1);
  const tops = [body.map.leftUpperArm, body.map.rightUpperArm, body.map.head].filter((node) => node !== undefined);
  for (const node of tops.flatMap((top) => subtreeOf(body, top))) isTrunk[node] = 0;
  const { nodes } = body.model;
  for (const node of nodes.keys()) if (isTrunk[leaders.get(node) ?? nodes[node].parent] === 0) isTrunk[node] = 0;
  return isTrunk;
}

/** How many degrees out from the vertical each arm is to hang. Null for one that hangs already. */
export function spreadsOf(arms: Arm[], body: Body, leaders: Map<number, number>): (number | null)[] {
  const flesh = fleshOf(body.model);
  const isTrunk = trunkOf(body, leaders);
  const spreads = arms.map((arm) => clearSpread(arm, body, flesh, leaders, isTrunk));
  const found = spreads.filter((spread) => spread !== null);
  // Arms that differ only by the rounding of the search would look lopsided.
  return spreads.map((spread) => spread && Math.max(...found.filter((other) => other <= spread + 2 * SPREAD_STEP)));
}
