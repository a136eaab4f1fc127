import type { Model } from '../data/model/model.ts';
import { withLimbs } from './bone-limbs.ts';
import { type HumanoidMap, mapByNames, SIDES } from './bone-names.ts';
import { mapByShape } from './bone-shape.ts';
import { measureSkeleton, type Skeleton } from './skeleton.ts';

export interface Humanoid {
  /** It has `hips` and `head` at least. */
  map: HumanoidMap;
  /** Left and right are known, and not just told apart. */
  sided: boolean;
  /** Only the skeleton's shape says that it is one. */
  byShape: boolean;
  /** As it was when the map was found. */
  skeleton: Skeleton;
}

const hasTrunk = ({ hips, head }: HumanoidMap): boolean => hips !== undefined && head !== undefined && hips !== head;
const hasPair = (map: HumanoidMap, part: string): boolean => SIDES.every((side) => map[side + part] !== undefined);
const defined = (map: HumanoidMap): HumanoidMap =>
  Object.fromEntries(Object.entries(map).filter(([, node]) => node !== undefined));

/** The evidence, best first: the model's own map, that of its `.meta`, bones' names, and the skeleton's shape. */
function identify(skeleton: Skeleton, imported: Record<string, string>): Omit<Humanoid, 'skeleton'> {
  const { nodes, humanoid = {} } = skeleton.model;
  const weighted = new Map(nodes.flatMap(({ name }, node) => (skeleton.centroids[node] ? [[name, node]] : [])));
  const fromMeta = Object.fromEntries(Object.entries(imported).map(([role, name]) => [role, weighted.get(name)]));
  const named = [humanoid, fromMeta].find(hasTrunk) ?? mapByNames(skeleton);
  if (hasTrunk(named) && hasPair(named, 'Foot')) return { map: named, sided: true, byShape: false };

  const shape = mapByShape(skeleton);
  const namesSides = ['UpperLeg', 'UpperArm', 'Foot'].some((part) => hasPair(named, part));
  // Left and right must all come from one source.
  const sidedByShape = ['UpperLeg', 'UpperArm', 'LowerArm', 'Hand'].flatMap((part) => SIDES.map((side) => side + part));
  const dropped = Object.fromEntries(namesSides ? sidedByShape.map((role) => [role, undefined]) : []);
  const map = { ...shape.map, ...dropped, ...defined(named) };
  return { map, sided: namesSides || shape.sided, byShape: !hasTrunk(named) };
}

/** Hair and glasses are sold on a whole skeleton, but nothing of theirs follows its hips or limbs. */
const hasBody = ({ weights }: Skeleton, map: HumanoidMap): boolean =>
  Object.entries(map).some(([role, node]) => /hips|Leg|Foot|Arm/.test(role) && weights[node ?? -1] > 0);

/** `imported` is the humanoid map of the model's `.meta`, by node name. */
export function humanoidOf(skeleton: Skeleton, imported: Record<string, string> = {}): Humanoid | null {
  const found = identify(skeleton, imported);
  const { map } = found;
  if (map.hips === undefined || map.head === undefined) return null;
  if (!skeleton.model.humanoid && !hasBody(skeleton, map)) return null;
  return { ...found, map: defined(withLimbs(defined(map), skeleton)), skeleton };
}

/** Null for a model that is no humanoid. */
export function findHumanoid(model: Model, imported?: Record<string, string>): Humanoid | null {
  return model.humanoid || model.nodes.some(({ skin }) => skin) ? humanoidOf(measureSkeleton(model), imported) : null;
}
