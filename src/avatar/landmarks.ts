import { vec3 } from 'gl-matrix';
import type { Model, Vector3 } from '../model/model.ts';
import { type HumanoidMap, mapByNames } from './bone-names.ts';
import { mapByShape } from './bone-shape.ts';
import { meanOf, measureSkeleton } from './skeleton.ts';

/** A direction that should have a forward part, and how much its word counts. */
export interface FacingHint {
  direction: Vector3;
  trust: number;
}

/** What tells a humanoid's up and front, as directions in world space. */
export interface Landmarks {
  /** From the hips to the head. */
  spine: Vector3;
  /** From the feet to the hips. */
  legs?: Vector3;
  /** From one side of the body to the other: from right to left, if `sided`. */
  across?: Vector3;
  sided: boolean;
  hints: FacingHint[];
}

const SIDES = ['left', 'right'];

const hasTrunk = ({ hips, head }: HumanoidMap): boolean => hips !== undefined && head !== undefined && hips !== head;
const hasFeet = ({ leftFoot, rightFoot }: HumanoidMap): boolean => leftFoot !== undefined && rightFoot !== undefined;
const defined = (map: HumanoidMap): HumanoidMap =>
  Object.fromEntries(Object.entries(map).filter(([, node]) => node !== undefined));

/**
 * Null for a model that is no humanoid. The evidence, best first: the model's own map, `imported` (that of
 * its `.meta`, by node name), the names of weighted bones, and the skeleton's shape.
 */
export function findLandmarks(model: Model, imported: Record<string, string>): Landmarks | null {
  if (!model.humanoid && !model.nodes.some(({ skin }) => skin)) return null;
  const skeleton = measureSkeleton(model);
  const weighted = new Map(model.nodes.flatMap(({ name }, node) => (skeleton.centroids[node] ? [[name, node]] : [])));
  const fromMeta = Object.fromEntries(Object.entries(imported).map(([role, name]) => [role, weighted.get(name)]));
  let map = [model.humanoid ?? {}, fromMeta].find(hasTrunk) ?? mapByNames(skeleton);
  let sided = true;
  const isNamed = hasTrunk(map);
  if (!isNamed || !hasFeet(map)) {
    const shape = mapByShape(skeleton);
    // Left and right must all come from one source.
    const namesPair = ['UpperLeg', 'UpperArm', 'Foot'].some((part) =>
      SIDES.every((side) => map[side + part] !== undefined),
    );
    sided = namesPair || shape.sided;
    const sideless = namesPair ? { leftUpperLeg: undefined, rightUpperLeg: undefined } : {};
    map = { ...shape.map, ...sideless, ...defined(map) };
  }
  if (!hasTrunk(map)) return null;

  // A VRM may be made of rigid parts, and then only the joints' own places are known.
  const isRigid = !skeleton.centroids[map.head as number];
  const pointOf = (role: string): Vector3 | null => {
    const node = map[role];
    if (node === undefined) return null;
    return isRigid ? ([...model.nodes[node].world.subarray(12, 15)] as Vector3) : skeleton.centroids[node];
  };
  const between = (from: string, to: string): Vector3[] => {
    const [start, end] = [pointOf(from), pointOf(to)];
    return start && end ? [vec3.subtract([0, 0, 0], end, start) as Vector3] : [];
  };
  const onBothSides = (measure: (side: string) => Vector3[]): Vector3 | undefined => {
    const directions = SIDES.flatMap(measure);
    return directions.length === SIDES.length ? meanOf(directions) : undefined;
  };

  const [spine] = between('hips', 'head');
  if (!spine || !(vec3.length(spine) > 0)) return null;
  const legs = onBothSides((side) => between(`${side}Foot`, 'hips'));
  // Shape alone also fits a tree or a machine, but those do not stand with the head opposite the feet.
  if (!isNamed && !(legs && vec3.angle(legs, spine) < Math.PI / 4)) return null;
  const widths = ['UpperLeg', 'UpperArm'].flatMap((part) => between(`right${part}`, `left${part}`));
  const hints = [
    { direction: onBothSides((side) => between(`${side}Foot`, `${side}Toes`)), trust: 1.5 },
    { direction: onBothSides((side) => between('head', `${side}Eye`)), trust: 1.25 },
    { direction: onBothSides((side) => between(`${side}LowerLeg`, `${side}Foot`)), trust: 0.5 },
  ];
  return {
    spine,
    legs,
    across: widths.length > 0 ? meanOf(widths) : between('rightFoot', 'leftFoot')[0],
    sided,
    hints: hints.filter((hint): hint is FacingHint => hint.direction !== undefined),
  };
}
