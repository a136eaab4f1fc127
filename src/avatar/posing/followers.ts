import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { clamp } from '../../core/numbers.ts';
import { SIDES } from '../bone-names.ts';
import { between } from '../directions.ts';
import { subtreeOf } from '../skeleton.ts';
import type { Body } from './body.ts';

/** Of the distance from the hips to the head. */
const SAME_PLACE = 0.04;
/** Of an arm's length: how far from its line a helper's joint may be, and its flesh. */
const ON_THE_LINE = 0.08;
const AROUND_THE_LINE = 0.25;
/** Of the upper arm. Flesh that starts nearer is the shoulder's. */
const PAST_THE_SHOULDER = 0.15;

function alongSegment(point: Vec3, from: Vec3, to: Vec3): { part: number; distance: number } {
  const line = between(from, to);
  const part = vec3.dot(between(from, point), line) / vec3.squaredLength(line);
  return { part, distance: vec3.distance(point, vec3.lerp([], from, to, clamp(part, 0, 1))) };
}

/** An outfit that is merged at upload has a skeleton of its own, laid over the body's. */
function addTwins(leaders: Map<number, number>, body: Body): void {
  const { map, joints, centroids, model } = body;
  const bones = Object.values(map).filter((node) => node !== undefined);
  const own = new Set([...bones, ...subtreeOf(body, map.hips ?? 0)]);
  for (const bone of bones) {
    for (let above = model.nodes[bone].parent; above >= 0 && !own.has(above); above = model.nodes[above].parent)
      own.add(above);
  }
  const reach = vec3.distance(joints[map.hips ?? 0], joints[map.head ?? 0]) * SAME_PLACE;
  for (const [node, { name }] of model.nodes.entries()) {
    if (own.has(node) || !centroids[node]) continue;
    const gapTo = (bone: number): number => vec3.distance(joints[node], joints[bone]);
    const near = bones.filter((bone) => gapTo(bone) < reach).sort((a, b) => gapTo(a) - gapTo(b));
    const leader = near.find((bone) => name.includes(model.nodes[bone].name)) ?? near[0];
    if (leader !== undefined) leaders.set(node, leader);
  }
}

/** Sleeves and twist bones often hang beside the arm, and follow it only through constraints. */
function addArmHelpers(leaders: Map<number, number>, body: Body, side: string): void {
  const { map, joints, centroids, weights } = body;
  const [upper, lower, hand] = ['UpperArm', 'LowerArm', 'Hand'].map((part) => map[side + part]);
  if (upper === undefined || lower === undefined || hand === undefined) return;
  const tip = vec3.lerp([0, 0, 0], joints[lower], joints[hand], 1.5) as Vec3;
  const line = [joints[upper], joints[lower], joints[hand], tip];
  const length = vec3.distance(line[0], line[1]) + vec3.distance(line[1], line[2]);
  const nearest = (point: Vec3): { bone: number; part: number; distance: number } =>
    [upper, lower, hand]
      .map((bone, at) => ({ bone, ...alongSegment(point, line[at], line[at + 1]) }))
      .reduce((best, next) => (next.distance < best.distance ? next : best));
  const settled = new Set([...Object.values(map), ...subtreeOf(body, upper), ...subtreeOf(body, map.head ?? upper)]);
  for (const [node, flesh] of centroids.entries()) {
    if (!flesh || !(weights[node] > 0) || settled.has(node) || leaders.has(node)) continue;
    if (nearest(joints[node]).distance > length * ON_THE_LINE) continue;
    const { bone, part, distance } = nearest(flesh);
    if (distance < length * AROUND_THE_LINE && (bone !== upper || part > PAST_THE_SHOULDER)) leaders.set(node, bone);
  }
}

/** For each bone that has to move with one of the humanoid's although it does not hang from it, that one. */
export function findLeaders(body: Body): Map<number, number> {
  const leaders = new Map<number, number>();
  addTwins(leaders, body);
  for (const side of SIDES) addArmHelpers(leaders, body, side);
  return leaders;
}
