import { vec3 } from 'gl-matrix';
import { type HumanoidMap, SIDES, sideOf } from './bone-names.ts';
import { type Skeleton, subtreeOf } from './skeleton.ts';

/** Two limbs are a pair when their lengths, and their counts of bones, are at least this alike. */
const LIKENESS = 0.75;
/** Of the longest path through the skeleton. It rules out fingers, eyes and ribbons. */
const SHORTEST_LIMB = 0.25;
/** A hub with more long branches than this is a skirt or a head of hair. */
const MOST_BRANCHES = 64;
const MOST_PAIRS = 64;

interface LimbPair {
  fork: number;
  length: number;
  /** Each from the fork outward. */
  limbs: number[][];
}

/** The smaller of two nodes' measures over the larger. */
const likeness = (measures: number[], [one, other]: number[]): number =>
  Math.min(measures[one], measures[other]) / Math.max(measures[one], measures[other]);

/** The pairs of like limbs, nearest the root first, with the best pair at each fork. */
function findLimbPairs({ children, centroids, depths, weights, model }: Skeleton): LimbPair[] {
  const reach = children.map(() => 0);
  const sizes = children.map(() => 1);
  const masses = [...weights];
  const farthest = children.map(() => -1);
  for (let node = children.length - 1; node >= 0; node--) {
    const { parent } = model.nodes[node];
    const [here, above] = [centroids[node], centroids[parent]];
    if (!here || !above) continue;
    reach[node] += vec3.distance(here, above);
    sizes[parent] += sizes[node];
    masses[parent] += masses[node];
    if (reach[node] > reach[parent] || farthest[parent] < 0) [reach[parent], farthest[parent]] = [reach[node], node];
  }
  const chainFrom = (top: number): number[] => {
    const chain = [top];
    for (const node of chain) if (farthest[node] >= 0) chain.push(farthest[node]);
    return chain;
  };

  const shortest = reach.reduce((most, length) => Math.max(most, length), 0) * SHORTEST_LIMB;
  // A spine or a tail may be as long as a leg, but only the other leg is built like it.
  const merit = (pair: number[]): number =>
    reach[pair[1]] * likeness(reach, pair) * likeness(sizes, pair) * likeness(masses, pair);
  const pairs: LimbPair[] = [];
  for (const [fork, below] of children.entries()) {
    const branches = below
      .filter((child) => reach[child] > shortest && farthest[child] >= 0)
      .sort((a, b) => reach[b] - reach[a]);
    if (branches.length < 2 || branches.length > MOST_BRANCHES) continue;
    const [twins] = branches
      .flatMap((longer, at) => branches.slice(at + 1).map((shorter) => [longer, shorter]))
      .filter((pair) => likeness(reach, pair) >= LIKENESS && likeness(sizes, pair) >= LIKENESS)
      .sort((a, b) => merit(b) - merit(a));
    if (twins) pairs.push({ fork, length: reach[twins[0]], limbs: twins.map(chainFrom) });
    if (pairs.length === MOST_PAIRS) break;
  }
  return pairs.sort((a, b) => depths[a.fork] - depths[b.fork] || b.length - a.length);
}

/** Each arm goes to the side of the nearer thigh. A limb with a hand starts with a collarbone if it has room for one. */
function withArms(map: HumanoidMap, { limbs }: LimbPair, { centroids, children }: Skeleton): HumanoidMap {
  const [left, right, first, second] = [map.leftUpperLeg, map.rightUpperLeg, limbs[0][1], limbs[1][1]].map(
    (node) => centroids[node ?? -1] ?? [0, 0, 0],
  );
  const isInOrder = vec3.dot(vec3.subtract([], left, right), vec3.subtract([], first, second)) > 0;
  const roles = (isInOrder ? limbs : limbs.toReversed()).flatMap((limb, index) => {
    const hand = limb.findIndex((node, at) => at > 1 && children[node].length > 1);
    const arm = limb.slice(0, hand < 0 ? 4 : hand + 1);
    const bones = arm.length > 3 ? [arm[1], arm[arm.length >> 1], arm.at(-1)] : arm;
    return ['UpperArm', 'LowerArm', 'Hand'].map((part, at) => [SIDES[index] + part, bones[at]]);
  });
  return { ...map, ...Object.fromEntries(roles) };
}

/**
 * The humanoid bones of a skeleton whose names say nothing: a pair of legs, a pair of arms farther from the
 * root, and a head beyond those. Empty for any other shape. `sided` tells whether left and right are known.
 */
export function mapByShape(skeleton: Skeleton): { map: HumanoidMap; sided: boolean } {
  const [legs, ...others] = findLimbPairs(skeleton);
  const bonesIn = (pair: LimbPair): Set<number> => new Set(pair.limbs.flatMap(([top]) => subtreeOf(skeleton, top)));
  const inLegs = legs && bonesIn(legs);
  for (const arms of others.filter(({ fork }) => !inLegs.has(fork))) {
    const inArms = bonesIn(arms);
    const [head] = subtreeOf(skeleton, arms.fork)
      .filter((node) => node !== arms.fork && !inArms.has(node) && !inLegs.has(node) && skeleton.weights[node] > 0)
      .sort((a, b) => skeleton.weights[b] - skeleton.weights[a]);
    if (head === undefined) continue;

    const map: HumanoidMap = { hips: legs.fork, head };
    const sides = legs.limbs.map((limb) => sideOf(skeleton.model.nodes[limb[0]].name));
    const sided = sides.includes('left') && sides.includes('right');
    for (const [index, leg] of legs.limbs.entries()) {
      const side = (sided && sides[index]) || SIDES[index];
      // Thigh, shin, foot and toes, perhaps after a hip bone.
      const [upper, lower, foot, toes] = leg.slice(-4);
      Object.assign(map, {
        [`${side}UpperLeg`]: upper,
        [`${side}LowerLeg`]: lower,
        [`${side}Foot`]: foot ?? lower,
        [`${side}Toes`]: toes,
      });
    }
    return { map: withArms(map, arms, skeleton), sided };
  }
  return { map: {}, sided: false };
}
