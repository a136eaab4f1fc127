import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';
import type { Model } from '../data/model/model.ts';
import { SIDES } from './bone-names.ts';
import type { Humanoid } from './humanoid.ts';
import { meanOf, measureSkeleton, positionOf, type Skeleton } from './skeleton.ts';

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

/** Where each node is. A VRM may be a box or a ball with no flesh along its bones, and then its joints tell. */
function pointsOf({ model, centroids }: Skeleton, hips: number, head: number): (Vec3 | null)[] {
  if (!model.humanoid) return centroids;
  const joints = model.nodes.map(positionOf);
  const fleshed = centroids[hips] && centroids[head] && vec3.distance(centroids[hips], centroids[head]);
  return fleshed && fleshed > vec3.distance(joints[hips], joints[head]) / 3 ? centroids : joints;
}

/** Null where the bones do not lie as a body's do. */
export function findLandmarks(model: Model, humanoid: Humanoid): Landmarks | null {
  const { map, sided, byShape } = humanoid;
  const skeleton = humanoid.skeleton.model === model ? humanoid.skeleton : measureSkeleton(model);
  const points = pointsOf(skeleton, map.hips ?? -1, map.head ?? -1);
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
