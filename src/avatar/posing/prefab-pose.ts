import { vec3 } from 'gl-matrix';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { nearNames } from '../../core/near-names.ts';
import type { Model, Transform } from '../../data/model/model.ts';
import { invertMatrix, matrixOf, multiplyMatrices, transformOf } from '../../data/model/nodes.ts';
import { readPrefabPose } from '../../unity/project/load-avatar.ts';
import type { Pose } from '../pose.ts';
import { bonesOf } from '../skeleton.ts';

/** A skeleton this many times too large or too small is in another unit; nobody poses one so. */
const OTHER_UNIT = 2;
const ROUNDING = 1e-4;

const isFarFromOne = (ratio: number): boolean => ratio > OTHER_UNIT || ratio < 1 / OTHER_UNIT;

/** Unity saves rounded numbers, and a bone that was left alone should not move by their error. */
function differs(posed: Transform, rest: Transform): boolean {
  const [after, before] = [posed, rest].map(matrixOf);
  return after.some(
    (value, at) => Math.abs(value - before[at]) > ROUNDING * Math.max(Math.abs(value), at < 12 ? 1 : 0.01),
  );
}

/** How many of the prefab's units a unit of the model is: `importScale`, unless most bones say otherwise. */
function unitOf({ nodes }: Model, matches: Map<number, Transform>, importScale: number): number {
  const ratios = [...matches]
    .map(([bone, { translation }]) => vec3.length(translation) / vec3.length(nodes[bone].translation))
    .filter((ratio) => ratio > 0 && ratio < Infinity)
    .sort((a, b) => a - b);
  const median = ratios[ratios.length >> 1] ?? importScale;
  return importScale > 0 && !isFarFromOne(median / importScale) ? importScale : median;
}

/** The same transform in axes that are half a turn about Y. */
function turnedAround({ translation: [x, y, z], rotation, scale }: Transform): Transform {
  return { translation: [-x, y, -z], rotation: [-rotation[0], rotation[1], -rotation[2], rotation[3]], scale };
}

async function matchBones(model: Model, path: string, context: ReadContext): Promise<Map<number, Transform>> {
  const shown = context.display(path);
  const transforms = await readPrefabPose(path, context);
  const bones = [...bonesOf(model)];
  const uses = new Map<string, number>();
  for (const bone of bones) uses.set(model.nodes[bone].name, (uses.get(model.nodes[bone].name) ?? 0) + 1);
  // UniVRM imports a VRM 0.x by mirroring Z, where Unity mirrors X.
  const isOldVrm = model.format === 'vrm' && model.facing?.[2] === -1;
  const matches = new Map<number, Transform>();
  for (const bone of bones) {
    const { name } = model.nodes[bone];
    const transform = transforms.get(name);
    if (transform && uses.get(name) === 1) matches.set(bone, isOldVrm ? turnedAround(transform) : transform);
  }
  if (matches.size > 0) return matches;
  const [first] = uses.keys();
  const near = nearNames(first ?? '', transforms.keys()).map((name) => `"${name}"`);
  const hint =
    first === undefined ? 'The model has no bones.' : `The nearest to "${first}" are ${near.join(', ') || 'none'}.`;
  throw new AssetError('unknown-bone', `No object in ${shown} is named as a bone of the model. ${hint}`);
}

/** The local transforms that a prefab gives the bones of the same names. Ambiguous names are skipped. */
export async function poseFromPrefab(
  model: Model,
  path: string,
  importScale: number,
  context: ReadContext,
): Promise<Pose> {
  const matches = await matchBones(model, path, context);
  const unit = unitOf(model, matches, importScale);
  const pose: Pose = new Map();
  for (const [bone, { translation, rotation, scale }] of matches) {
    const rest = model.nodes[bone];
    let local: Transform = { translation: vec3.scale([0, 0, 0], translation, 1 / unit) as Vec3, rotation, scale };
    // Unity folds the file's axes into its top nodes.
    if (rest.parent < 0) local = transformOf(multiplyMatrices(invertMatrix(model.root), matrixOf(local)));
    // A prefab in another unit makes up for it in a scale, which the positions no longer need.
    const growth = vec3.length(local.scale) / vec3.length(rest.scale);
    if (isFarFromOne(growth) && !isFarFromOne((growth * unit) / importScale)) local.scale = rest.scale;
    if (differs(local, rest)) pose.set(bone, local);
  }
  return pose;
}
