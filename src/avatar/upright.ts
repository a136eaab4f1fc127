import { vec3 } from 'gl-matrix';
import { AssetError } from '../core/errors.ts';
import type { Vec3 } from '../core/geometry.ts';
import type { Model } from '../data/model/model.ts';
import { invertMatrix, multiplyMatrices } from '../data/model/nodes.ts';
import { cross, degreesBetween, unit } from './directions.ts';
import { findHumanoid, type Humanoid } from './humanoid.ts';
import { findLandmarks, type Landmarks } from './landmarks.ts';
import type { AvatarOptions } from './options.ts';
import { bonesOf } from './skeleton.ts';

const UP: Vec3 = [0, 1, 0];
const FRONT: Vec3 = [0, 0, 1];
/** A body this near an axis was built along it, and the rest is its pose. */
const LEAN_DEGREES = 22;
/** Without legs to go by, a stoop cannot be told from a tilt, so more is put down to the pose. */
const STOOP_DEGREES = 46;
/** How far ahead of an animal's hind feet the middle of its back may be. */
const HIND_LEG_DEGREES = 60;
const SIDES_TRUST = 1;
const DECLARED_TRUST = 0.8;
/** Enough to settle a tie, so that a model with no hints is left facing as it does. */
const HABIT_TRUST = 0.02;

const opposite = (direction: Vec3): Vec3 => vec3.negate([0, 0, 0], direction) as Vec3;
const level = (direction: Vec3, up: Vec3): Vec3 => cross(up, cross(direction, up));

/**
 * The directions that a model is likely to have been built along: the world's, and those of the nodes that
 * hold its skeleton and its mesh. Snapping to them gives a turned copy the very same picture.
 */
function likelyAxes(model: Model): Vec3[] {
  const { nodes, root } = model;
  const bones = bonesOf(model);
  const skinned = nodes.find(({ skin }) => skin);
  let holder = [...bones][0] ?? -1;
  while (bones.has(holder)) holder = nodes[holder].parent;
  const frames = [nodes[holder]?.world ?? root, skinned?.world ?? root];
  const own = frames.flatMap((world) =>
    [0, 4, 8].map((column) => unit([...world.subarray(column, column + 3)] as Vec3)),
  );
  const worldAxes: Vec3[] = [UP, FRONT, [1, 0, 0]];
  const others = own.filter(
    (axis) => vec3.length(axis) > 0 && worldAxes.every((other) => Math.abs(vec3.dot(axis, other)) < 0.9999),
  );
  return [...worldAxes, ...others].flatMap((axis) => [axis, opposite(axis)]);
}

const nearestTo = (direction: Vec3, axes: Vec3[]): Vec3 =>
  axes.reduce((best, axis) => (vec3.dot(axis, direction) > vec3.dot(best, direction) ? axis : best));

/** An animal's back leans away from its hind legs, which slant, so that neither need be near an axis. */
function standsAsAnimal({ spine, legs, stance }: Landmarks): boolean {
  if (!legs || !stance || degreesBetween(stance, spine) < LEAN_DEGREES) return false;
  return degreesBetween(stance, UP) < STOOP_DEGREES && degreesBetween(legs, UP) < HIND_LEG_DEGREES;
}

function chooseUp(landmarks: Landmarks, axes: Vec3[]): Vec3 {
  if (standsAsAnimal(landmarks)) return UP;
  const { spine, legs } = landmarks;
  const body = legs ? (vec3.add([0, 0, 0], spine, legs) as Vec3) : spine;
  // Sitting keeps the spine upright, crouching the whole body, and stooping or going on all fours the legs.
  const standsAlong = (axis: Vec3): boolean =>
    legs
      ? [spine, body, legs].some((part) => degreesBetween(part, axis) < LEAN_DEGREES) && degreesBetween(body, axis) < 90
      : degreesBetween(spine, axis) < STOOP_DEGREES;
  const fitting = axes.filter(standsAlong);
  if (fitting.includes(UP)) return UP;
  return fitting.length > 0 ? nearestTo(body, fitting) : unit(body);
}

function chooseFront(
  { across, sided, hints }: Pick<Landmarks, 'across' | 'sided' | 'hints'>,
  up: Vec3,
  axes: Vec3[],
  declared: Vec3 | undefined,
): Vec3 {
  const levelAxes = axes.filter((axis) => Math.abs(vec3.dot(axis, up)) < 1e-3);
  // With nothing to go by, the shortest way up decides.
  const tipped: Vec3 = Math.abs(up[2]) > 0.7 ? [0, -Math.sign(up[2]), 0] : FRONT;
  const lines = [
    across && cross(across, up),
    ...hints.map(({ direction }) => level(direction, up)),
    declared && level(declared, up),
    level(tipped, up),
  ];
  const line = unit(lines.find((candidate) => candidate && vec3.length(candidate) > 1e-9) as Vec3);

  const votes = [...hints, { direction: tipped, trust: HABIT_TRUST }];
  // Names alone do not settle it: a mirrored rig has its left on the right.
  if (across && sided) votes.push({ direction: cross(across, up), trust: SIDES_TRUST });
  if (declared) votes.push({ direction: declared, trust: DECLARED_TRUST });
  const tally = votes.reduce((sum, { direction, trust }) => sum + vec3.dot(unit(direction), line) * trust, 0);
  const front = tally < 0 ? opposite(line) : line;
  const fitting = levelAxes.filter((axis) => degreesBetween(axis, front) < LEAN_DEGREES);
  return fitting.length > 0 ? nearestTo(front, fitting) : front;
}

function turned(model: Model, up: Vec3, front: Vec3): Model {
  if (vec3.equals(up, UP) && vec3.equals(front, FRONT)) return model;
  const left = cross(up, front);
  const fromUpright = [left, up, cross(left, up)].flatMap((axis) => [...axis, 0]);
  const turn = invertMatrix(Float64Array.of(...fromUpright, 0, 0, 0, 1));
  return {
    ...model,
    root: multiplyMatrices(turn, model.root),
    nodes: model.nodes.map((node) => ({ ...node, world: multiplyMatrices(turn, node.world) })),
    facing: FRONT,
  };
}

/** One of the file's own axes, such as `-z`, in world space. */
function axisOf({ root }: Model, name: string): Vec3 {
  const column = 'xyz'.indexOf(name.slice(-1)) * 4;
  const axis = unit([...root.subarray(column, column + 3)] as Vec3);
  return name.startsWith('-') ? opposite(axis) : axis;
}

export interface Stood {
  model: Model;
  /** False where the bones that were taken for a humanoid's do not lie as a body's do. */
  isHumanoid: boolean;
}

/**
 * A humanoid turned about the origin to stand along +Y and face +Z. Other models keep the axes that their
 * file declares. What the user says of `up` and `facing` wins.
 */
export function stand(model: Model, humanoid: Humanoid | null, told: Pick<AvatarOptions, 'up' | 'facing'> = {}): Stood {
  const landmarks = humanoid && findLandmarks(model, humanoid);
  const axes = likelyAxes(model);
  const up = told.up ? axisOf(model, told.up) : landmarks ? chooseUp(landmarks, axes) : UP;
  const front = told.facing
    ? level(axisOf(model, told.facing), up)
    : chooseFront(landmarks ?? { sided: false, hints: [] }, up, axes, model.facing);
  if (vec3.length(front) < 0.1) {
    throw new AssetError(
      'bad-option',
      `It cannot face ${told.facing}, which is its upright axis. Set "up" to another.`,
    );
  }
  return { model: turned(model, up, unit(front)), isHumanoid: landmarks !== null };
}

export const standUpright = (model: Model, imported?: Record<string, string>): Model =>
  stand(model, findHumanoid(model, imported)).model;
