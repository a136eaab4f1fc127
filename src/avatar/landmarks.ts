import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';
import type { Model } from '../data/model/model.ts';
import { type HumanoidMap, mapByNames } from './bone-names.ts';
import { mapByShape } from './bone-shape.ts';
import { meanOf, measureSkeleton, type Skeleton } from './skeleton.ts';

/** A direction that should have a forward part, and how much its word counts. */
export interface FacingHint {
  direction: Vec3;
  trust: number;
}

/** What tells a humanoid's up and front, as directions in world space. */
export interface Landmarks {
  /** From the hips to the head. */
  spine: Vec3;
  /** From the feet, or else the shins, to the hips. */
  legs?: Vec3;
  /** From the feet to the thighs. The bone taken for an animal's hips may be halfway along its back. */
  stance?: Vec3;
  /** From one side of the body to the other: from right to left, if `sided`. */
  across?: Vec3;
  sided: boolean;
  hints: FacingHint[];
}

const SIDES = ['left', 'right'];

const hasTrunk = ({ hips, head }: HumanoidMap): boolean => hips !== undefined && head !== undefined && hips !== head;
const hasPair = (map: HumanoidMap, part: string): boolean => SIDES.every((side) => map[side + part] !== undefined);
const defined = (map: HumanoidMap): HumanoidMap =>
  Object.fromEntries(Object.entries(map).filter(([, node]) => node !== undefined));

interface Humanoid {
  map: HumanoidMap;
  /** Left and right are known, and not just told apart. */
  sided: boolean;
  /** Only the skeleton's shape says that it is one. */
  byShape: boolean;
}

/** The evidence, best first: the model's own map, that of its `.meta`, bones' names, and the skeleton's shape. */
function identify(skeleton: Skeleton, imported: Record<string, string>): Humanoid {
  const { nodes, humanoid = {} } = skeleton.model;
  const weighted = new Map(nodes.flatMap(({ name }, node) => (skeleton.centroids[node] ? [[name, node]] : [])));
  const fromMeta = Object.fromEntries(Object.entries(imported).map(([role, name]) => [role, weighted.get(name)]));
  const named = [humanoid, fromMeta].find(hasTrunk) ?? mapByNames(skeleton);
  if (hasTrunk(named) && hasPair(named, 'Foot')) return { map: named, sided: true, byShape: false };

  const shape = mapByShape(skeleton);
  const namesSides = ['UpperLeg', 'UpperArm', 'Foot'].some((part) => hasPair(named, part));
  // Left and right must all come from one source.
  const dropped = namesSides ? { leftUpperLeg: undefined, rightUpperLeg: undefined } : {};
  const map = { ...shape.map, ...dropped, ...defined(named) };
  return { map, sided: namesSides || shape.sided, byShape: !hasTrunk(named) };
}

/** Where each node is. A VRM may be a box or a ball with no flesh along its bones, and then its joints tell. */
function pointsOf({ model, centroids }: Skeleton, hips: number, head: number): (Vec3 | null)[] {
  if (!model.humanoid) return centroids;
  const joints = model.nodes.map(({ world }): Vec3 => [world[12], world[13], world[14]]);
  const fleshed = centroids[hips] && centroids[head] && vec3.distance(centroids[hips], centroids[head]);
  return fleshed && fleshed > vec3.distance(joints[hips], joints[head]) / 3 ? centroids : joints;
}

/** Hair and glasses are sold on a whole skeleton, but nothing of theirs follows its hips or limbs. */
const hasBody = ({ weights }: Skeleton, map: HumanoidMap): boolean =>
  Object.entries(map).some(([role, node]) => /hips|Leg|Foot|Arm/.test(role) && weights[node ?? -1] > 0);

/** Null for a model that is no humanoid. `imported` is the humanoid map of its `.meta`, by node name. */
export function findLandmarks(model: Model, imported: Record<string, string>): Landmarks | null {
  if (!model.humanoid && !model.nodes.some(({ skin }) => skin)) return null;
  const skeleton = measureSkeleton(model);
  const { map, sided, byShape } = identify(skeleton, imported);
  if (map.hips === undefined || map.head === undefined) return null;
  if (!model.humanoid && !hasBody(skeleton, map)) return null;

  const points = pointsOf(skeleton, map.hips, map.head);
  const between = (from: string, to: string): Vec3[] => {
    const [start, end] = [from, to].map((role) => points[map[role] ?? -1]);
    return start && end ? [vec3.subtract([0, 0, 0], end, start) as Vec3] : [];
  };
  const onBothSides = (measure: (side: string) => Vec3[]): Vec3 | undefined => {
    const directions = SIDES.flatMap(measure);
    return directions.length === SIDES.length ? meanOf(directions) : undefined;
  };

  const [spine] = between('hips', 'head');
  if (!spine || !(vec3.length(spine) > 0)) return null;
  const toHips = (part: string): Vec3 | undefined => onBothSides((side) => between(side + part, 'hips'));
  const legs = toHips('Foot') ?? toHips('LowerLeg');
  // Shape alone also fits a tree or a machine, but those do not stand with the head opposite the feet.
  if (byShape && !(legs && vec3.angle(legs, spine) < Math.PI / 6)) return null;
  const widths = ['UpperLeg', 'UpperArm'].flatMap((part) => between(`right${part}`, `left${part}`));
  const hints = [
    { direction: onBothSides((side) => between(`${side}Foot`, `${side}Toes`)), trust: 1.5 },
    { direction: onBothSides((side) => between('head', `${side}Eye`)), trust: 1.25 },
    { direction: onBothSides((side) => between(`${side}LowerLeg`, `${side}Foot`)), trust: 0.5 },
  ];
  return {
    spine,
    legs,
    stance: onBothSides((side) => between(`${side}Foot`, `${side}UpperLeg`)),
    across: widths.length > 0 ? meanOf(widths) : between('rightFoot', 'leftFoot')[0],
    sided,
    hints: hints.filter((hint): hint is FacingHint => hint.direction !== undefined),
  };
}
