import { glMatrix, mat4, vec3 } from 'gl-matrix';
import type { ReadContext } from '../../core/context.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { fitCamera, moved } from '../../render/camera.ts';
import type { Framing, Scene, SceneMesh } from '../../render/scene.ts';
import { nothingToDraw } from '../../unity/project/project.ts';
import { centreOf, diagonalOf, unionOf } from '../../unity/project/survey.ts';
import type { Spawn, World } from '../../unity/project/world.ts';
import { dressGeometries } from '../model/dress.ts';
import { detailFrom, FULL_DETAIL, type LookOptions } from '../model/texture-need.ts';
import { type Copies, worldGeometries } from './copies.ts';
import { asSeen, loadSimplifier, type Simplifier } from './distant-copies.ts';
import { frameAvatar } from './frame-avatar.ts';
import { frameWorld, type Scenery } from './frame-world.ts';
import type { WorldStaging } from './options.ts';
import { clearParts } from './sight-lines.ts';
import { subjectOf } from './subject.ts';

/** A world that is ready to be drawn, with or without an avatar. */
export type Stage = Scenery & Pick<World, 'faults'> & { simplifier?: Simplifier };

export type StageOptions = LookOptions & Pick<WorldStaging, 'frame' | 'trails'> & { cutaway?: boolean };

const AVATAR_HEIGHT = 1.6;
/** The lowest part of an avatar, which is taken for its feet. */
const FEET = 0.15;
/** Metres from an eye at the spawn to the nearest things that it sees well. */
const NEAR_SCENERY = 2;

export async function buildStage(
  { model, pieces, spawn, faults }: World,
  options: LookOptions,
  context: ReadContext,
): Promise<Stage> {
  const geometries = context.stage('transform', () => worldGeometries(model));
  const subject = subjectOf(pieces, spawn?.position ?? null);
  // One stage serves every avatar of a job, so even a distant framing gets textures for a near look.
  const span = Math.min(NEAR_SCENERY * 2, diagonalOf(unionOf(subject)));
  const detail = options.closeUp || options.eye ? FULL_DETAIL : () => options.height / span;
  const [mesh, ...copies] = await dressGeometries(geometries, detail, context);
  const simplifier = copies.length > 0 ? await loadSimplifier() : undefined;
  return { mesh, copies: copies as Copies[], simplifier, subject, spawn, faults };
}

/** A world with no spawn gets one on the floor nearest to where Unity's origin, or else its middle, is. */
function standIn(stage: Stage): Spawn {
  const { subject } = stage;
  if (subject.length === 0) return { position: [0, 0, 0], turn: 0 };
  const box = unionOf(subject);
  const holdsOrigin = [0, 2].every((axis) => box.min[axis] <= 0 && box.max[axis] >= 0);
  const [x, , z] = holdsOrigin ? [0, 0, 0] : centreOf(box);
  const ground = Math.min(Math.max(0, box.min[1]), box.max[1]);
  const from: Vec3 = [x, ground + AVATAR_HEIGHT, z];
  const to: Vec3 = [x, box.min[1] - 1, z];
  const [part] = clearParts(stage, [{ from, to }]);
  return { position: part < 1 ? (vec3.lerp([0, 0, 0], from, to, part) as Vec3) : [x, ground, z], turn: 0 };
}

/** Scales an upright avatar to human height and stands it on the spawn, facing the spawn's way. */
function standing(avatar: SceneMesh, { position, turn }: Spawn): SceneMesh {
  const { positions } = avatar;
  const { min, max } = boundsOf([positions]);
  const height = max[1] - min[1] || diagonalOf({ min, max });
  const feet = positions.filter((_, at) => positions[at - (at % 3) + 1] <= min[1] + height * FEET);
  const [x, , z] = centreOf(boundsOf([feet]));
  const transform = mat4.fromTranslation([], position) as number[];
  mat4.rotateY(transform, transform, glMatrix.toRadian(turn));
  mat4.scale(transform, transform, vec3.scale([], [1, 1, 1], AVATAR_HEIGHT / height));
  mat4.translate(transform, transform, [-x, -min[1], -z]);
  return { ...avatar, transform };
}

/** An upright box about the spawn that holds the avatar, or a person of usual build where there is none. */
function figureAt({ position }: Spawn, avatar: SceneMesh | null): Bounds {
  const size = avatar && boundsOf([avatar.positions]);
  const widest =
    size && Math.max(size.max[0] - size.min[0], size.max[2] - size.min[2]) / (size.max[1] - size.min[1] || 1);
  const radius = ((widest ?? 0.4) * AVATAR_HEIGHT) / 2 / Math.SQRT2;
  return {
    min: moved(position, [1, 0, 1], -radius),
    max: moved(moved(position, [1, 0, 1], radius), [0, 1, 0], AVATAR_HEIGHT),
  };
}

/** Where the camera is known, each copy is only as fine as it shows. */
function copiesFor(copies: Copies[], { simplifier }: Stage, framing: Framing, options: StageOptions): Copies[] {
  if (!simplifier || options.closeUp) return copies;
  const moves = options.frames !== undefined || options.trails !== undefined;
  const detail = detailFrom(fitCamera(framing, options), options, moves);
  return copies.flatMap((group) => asSeen(group, detail, simplifier));
}

export function stageScene(stage: Stage, avatar: SceneMesh | null, options: StageOptions, context: ReadContext): Scene {
  if (stage.subject.length === 0 && !avatar) throw nothingToDraw(stage.faults);
  const frame = options.frame ?? (avatar ? 'avatar' : 'world');
  const needsSpot = avatar !== null || frame === 'avatar';
  if (needsSpot && !stage.spawn)
    context.warn('no-spawn', 'The world has no VRChat spawn, so a place on its floor is used.');
  const spot = stage.spawn ?? (needsSpot ? standIn(stage) : null);
  const figure = spot && figureAt(spot, avatar);
  const guests = avatar && spot ? [standing(avatar, spot)] : [];
  const { framing, ...cut } =
    frame === 'avatar' && spot && figure
      ? frameAvatar(stage, figure, 90 - spot.turn, { ...options, eye: undefined, target: undefined })
      : frameWorld(stage, avatar && figure ? [figure] : []);
  const { mesh, copies } = (options.cutaway ?? !options.eye) ? cut : stage;
  const scenery = [mesh, ...copiesFor(copies, stage, framing, options)];
  return {
    meshes: [...scenery.filter(({ indices, transform }) => indices.length > 0 && transform?.length !== 0), ...guests],
    framing,
  };
}
