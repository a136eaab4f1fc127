import { quat, vec3 } from 'gl-matrix';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { Clips } from '../../data/model/character.ts';
import { checkModel } from '../../data/model/check.ts';
import type { Matrix, Model } from '../../data/model/model.ts';
import { invertMatrix, multiplyMatrices, transformOf } from '../../data/model/nodes.ts';
import { readCompanion } from '../../formats/companion.ts';
import { isFbx } from '../../formats/fbx/signature.ts';
import { FINGERS, PHALANGES } from '../bone-limbs.ts';
import { type HumanoidMap, SIDES } from '../bone-names.ts';
import { between, unit } from '../directions.ts';
import { humanoidOf } from '../humanoid.ts';
import { noSuchName } from '../no-such-name.ts';
import type { PoseOptions } from '../options.ts';
import type { Pose } from '../pose.ts';
import { bareSkeleton, positionOf } from '../skeleton.ts';
import { stand } from '../upright.ts';
import type { Body } from './body.ts';
import { findLeaders } from './followers.ts';
import { poseOf, type Turns } from './turns.ts';

/** One frame of a clip, with its skeleton stood upright. */
export interface Frame {
  map: HumanoidMap;
  rest: Model;
  /** Each node's move from its rest, in world space. */
  moves: Matrix[];
}

/** Limbs whose bones point each at the next. One rig may rest in a T and another in an A, so these are lined up first. */
const LIMBS = SIDES.flatMap((side) =>
  [
    ['UpperArm', 'LowerArm', 'Hand', 'MiddleProximal'],
    ['UpperLeg', 'LowerLeg', 'Foot'],
  ].map((limb) => limb.map((part) => side + part)),
);

async function readClips(path: string, context: ReadContext): Promise<Clips> {
  const bytes = context.read(path);
  if (isFbx(bytes)) return (await import('../../formats/fbx/clips.ts')).decodeFbxClips(bytes);
  return (await import('../../formats/gltf/clips.ts')).decodeGltfClips(bytes, (names) =>
    readCompanion(names, path, context),
  );
}

export async function readFrame(
  path: string,
  { poseClip, poseTime = 0 }: PoseOptions,
  context: ReadContext,
): Promise<Frame> {
  const { skeleton, clips } = await readClips(path, context);
  if (clips.length === 0) throw new AssetError('no-clip', 'It has no animation. Export it with one.');
  const clip = poseClip === undefined ? clips[0] : clips.find(({ name }) => name === poseClip);
  if (!clip)
    throw noSuchName(
      'clip',
      poseClip ?? '',
      clips.map(({ name }) => name),
    );
  checkModel(skeleton);
  const humanoid = humanoidOf(bareSkeleton(skeleton));
  const { model: rest, isHumanoid } = stand(skeleton, humanoid);
  if (!humanoid || !isHumanoid)
    throw new AssetError('not-humanoid', 'Its skeleton is not known as a humanoid. Use a clip of a humanoid.');
  const turn = multiplyMatrices(rest.root, invertMatrix(skeleton.root));
  const moves = clip
    .worldsAt(poseTime)
    .map((world, node) => multiplyMatrices(turn, world, invertMatrix(rest.nodes[node].world)));
  if (!moves.every((move) => move.every(Number.isFinite)))
    throw new AssetError('non-finite-vertices', 'Its animation is damaged. Export it again.');
  return { map: humanoid.map, rest, moves };
}

/** The turns that bring the body's limbs into line with those of the clip's skeleton at rest, by role. */
function alignments(body: Body, frame: Frame): Map<string, quat> {
  const aligned = new Map<string, quat>();
  const theirs = frame.rest.nodes.map(positionOf);
  for (const limb of LIMBS) {
    let turn = quat.create();
    for (const [at, role] of limb.entries()) {
      const directionIn = (map: HumanoidMap, joints: Vec3[]): Vec3 | undefined => {
        const [from, to] = [role, limb[at + 1]].map((name) => joints[map[name] ?? -1]);
        return from && to && vec3.distance(from, to) > 0 ? unit(between(from, to)) : undefined;
      };
      const [own, wanted] = [directionIn(body.map, body.joints), directionIn(frame.map, theirs)];
      if (own && wanted) turn = quat.multiply([], quat.rotationTo([], vec3.transformQuat([], own, turn), wanted), turn);
      // Both rigs have their soles on the ground, however their legs slant.
      if (!role.endsWith('Foot')) aligned.set(role, turn);
    }
  }
  for (const side of SIDES) {
    const hand = aligned.get(`${side}Hand`) ?? quat.create();
    for (const finger of FINGERS) for (const phalanx of PHALANGES) aligned.set(side + finger + phalanx, hand);
  }
  return aligned;
}

function legLength(map: HumanoidMap, joints: Vec3[]): number {
  const [hip, foot] = [map.leftUpperLeg, map.leftFoot].map((node) => joints[node ?? -1]);
  return hip && foot ? vec3.distance(hip, foot) : Number.NaN;
}

/** Each bone turns as the clip's bone of the same role does. The hips rise and sink with it, but stay in their place. */
export function poseFromFrame(body: Body, frame: Frame): Pose {
  const aligned = alignments(body, frame);
  const turns: Turns = new Map();
  for (const [role, node] of Object.entries(body.map)) {
    const move = frame.moves[frame.map[role] ?? -1];
    // A face's bones rest and turn too differently from rig to rig.
    if (node === undefined || !move || /Eye|jaw/.test(role)) continue;
    const turn = quat.normalize([], transformOf(move).rotation);
    turns.set(node, quat.multiply(turn, turn, aligned.get(role) ?? quat.create()));
  }
  const theirs = frame.rest.nodes.map(positionOf);
  const hips = frame.map.hips ?? 0;
  const rise = vec3.transformMat4([], theirs[hips], frame.moves[hips])[1] - theirs[hips][1];
  const lift = (rise * legLength(body.map, body.joints)) / legLength(frame.map, theirs);
  return poseOf(body, turns, findLeaders(body), Number.isFinite(lift) ? lift : 0);
}
