import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';
import { type HumanoidMap, SIDES } from './bone-names.ts';
import { meanOf, pathBetween, type Skeleton } from './skeleton.ts';

export const FINGERS = ['Thumb', 'Index', 'Middle', 'Ring', 'Little'];
export const PHALANGES = ['Proximal', 'Intermediate', 'Distal'];

const THUMB = /thumb|pouce|daumen|pulgar|親指|拇指|finger_?0(?!\d)/i;
const PALM = /palm|carpal/i;
/** A hand with more branches than this holds a fan or a bunch of flowers. */
const MOST_DIGITS = 8;
/** With this many branches, a bone of an arm is its hand. */
const HAND_BRANCHES = 3;

const fleshedBelow = ({ children, centroids }: Skeleton, node: number): number[] =>
  children[node].filter((child) => centroids[child]);

/** From `top` down its heaviest branches, as far as a hand or an end. */
function chainFrom(skeleton: Skeleton, top: number): number[] {
  const chain = [top];
  for (const node of chain) {
    const below = fleshedBelow(skeleton, node).sort(
      (a, b) => skeleton.children[b].length - skeleton.children[a].length,
    );
    if (below.length > 0 && (below.length < HAND_BRANCHES || chain.length < 3)) chain.push(below[0]);
  }
  return chain;
}

/** The forearm and hand, where names did not give them. */
function withArm(map: HumanoidMap, side: string, skeleton: Skeleton): HumanoidMap {
  let upper = map[`${side}UpperArm`];
  if (upper === undefined) return map;
  const below = (top: number, node: number | undefined): number | undefined =>
    node !== undefined && pathBetween(skeleton, top, node).length > 0 ? node : undefined;
  let lower = below(upper, map[`${side}LowerArm`]);
  let hand = below(lower ?? upper, map[`${side}Hand`]);
  if (lower === undefined && hand !== undefined) {
    const way = pathBetween(skeleton, upper, hand);
    // What was called the arm is the forearm, below a shoulder.
    if (way.length === 1 && map[`${side}Shoulder`] === skeleton.model.nodes[upper].parent)
      [upper, lower] = [skeleton.model.nodes[upper].parent, upper];
    else if (way.length > 1) lower = way[(way.length - 1) >> 1];
  }
  lower ??= hand === undefined ? chainFrom(skeleton, upper)[1] : undefined;
  hand ??= lower === undefined ? undefined : chainFrom(skeleton, lower)[1];
  const shoulder = map[`${side}Shoulder`] === upper ? undefined : map[`${side}Shoulder`];
  return {
    ...map,
    [`${side}Shoulder`]: shoulder,
    [`${side}UpperArm`]: upper,
    [`${side}LowerArm`]: lower,
    [`${side}Hand`]: hand,
  };
}

/** The unbranched chains below a hand, less the bones of its palm. */
function digitsOf(skeleton: Skeleton, hand: number): number[][] {
  const digits: number[][] = [];
  const starts = fleshedBelow(skeleton, hand);
  for (const start of starts) {
    const chain = [start];
    for (const node of chain)
      if (fleshedBelow(skeleton, node).length === 1) chain.push(fleshedBelow(skeleton, node)[0]);
    const branches = fleshedBelow(skeleton, chain[chain.length - 1]);
    if (starts.length + branches.length > 2 * MOST_DIGITS) return [];
    const isPalm = (node: number): boolean =>
      PALM.test(skeleton.model.nodes[node].name) && !THUMB.test(skeleton.model.nodes[node].name);
    if (branches.length > 0 && chain.length < 2) starts.push(...branches);
    else digits.push(chain.filter((node) => !isPalm(node)).slice(0, PHALANGES.length));
  }
  return digits.filter((digit) => digit.length > 1);
}

/** Fingers are told by where they lie, since their names are so often only numbers. */
function withFingers(map: HumanoidMap, side: string, skeleton: Skeleton): HumanoidMap {
  const hand = map[`${side}Hand`];
  if (hand === undefined || FINGERS.some((finger) => map[`${side}${finger}Proximal`] !== undefined)) return map;
  const digits = digitsOf(skeleton, hand);
  if (digits.length === 0 || digits.length > MOST_DIGITS) return map;
  const middleOf = (digit: number[]): Vec3 => meanOf(digit.map((node) => skeleton.centroids[node] as Vec3));
  const nearestTo = (point: Vec3): number[][] =>
    digits.toSorted((a, b) => vec3.distance(middleOf(a), point) - vec3.distance(middleOf(b), point));
  const named = digits.find(([first]) => THUMB.test(skeleton.model.nodes[first].name));
  const forearm = skeleton.centroids[map[`${side}LowerArm`] ?? hand] as Vec3;
  const thumb = named ?? (digits.length > 1 ? nearestTo(forearm)[0] : undefined);
  const ordered = thumb ? nearestTo(middleOf(thumb)) : [[], ...digits];
  const roles = FINGERS.flatMap((finger, at) =>
    (ordered[at] ?? []).map((node, joint) => [side + finger + PHALANGES[joint], node]),
  );
  return { ...map, ...Object.fromEntries(roles) };
}

/** The bones between the hips and the head. */
function withSpine(map: HumanoidMap, skeleton: Skeleton): HumanoidMap {
  if (map.spine !== undefined) return map;
  const way = pathBetween(skeleton, map.hips ?? -1, map.head ?? -1).slice(0, -1);
  const toArm = new Set(pathBetween(skeleton, map.hips ?? -1, map.leftUpperArm ?? -1));
  const fork = way.findLastIndex((node) => toArm.has(node));
  const trunk = fork < 0 ? way : way.slice(0, fork + 1);
  const [spine, ...upper] = trunk;
  return {
    ...map,
    spine,
    chest: upper[0],
    upperChest: upper.length > 1 ? upper.at(-1) : undefined,
    neck: way[trunk.length],
  };
}

/** `map` with the spine, forearms, hands and fingers that the skeleton's structure tells. */
export function withLimbs(map: HumanoidMap, skeleton: Skeleton): HumanoidMap {
  return SIDES.reduce(
    (known, side) => withFingers(withArm(known, side, skeleton), side, skeleton),
    withSpine(map, skeleton),
  );
}
