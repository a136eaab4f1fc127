import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Model } from '../../data/model/model.ts';
import { importSettingsOf } from '../../unity/project/import-settings.ts';
import { isUnityInput } from '../../unity/project/unity-input.ts';
import type { HumanoidMap } from '../bone-names.ts';
import { findHumanoid, type Humanoid } from '../humanoid.ts';
import type { AvatarOptions, PoseOptions } from '../options.ts';
import { applyPose, type Pose, withStretch } from '../pose.ts';
import { stand } from '../upright.ts';
import { measureBody } from './body.ts';
import { withExpression } from './expression.ts';

/** What is to be posed. */
export interface Figure {
  path: string;
  /** As its file has it. */
  saved: Model;
  /** The same, upright. */
  upright: Model;
  /** Null for a model that is no humanoid. */
  humanoid: HumanoidMap | null;
  /** The bones that may be a humanoid's, before it is known whether they lie as a body's do. */
  found: Humanoid | null;
}

export interface Posed {
  /** Upright and facing +Z. */
  model: Model;
  /** The same before it was stood upright. */
  unturned: Model;
}

export async function figureOf(
  path: string,
  saved: Model,
  options: AvatarOptions,
  context: ReadContext,
): Promise<Figure> {
  const settings = saved.nodes.some(({ skin }) => skin) ? await importSettingsOf(path, context) : null;
  return context.stage('transform', () => {
    const found = findHumanoid(saved, settings?.humanoid);
    const { model: upright, isHumanoid } = stand(saved, found, options);
    return { path, saved, upright, found, humanoid: found && isHumanoid ? found.map : null };
  });
}

const isPrefabPose = (pose: string | undefined, context: ReadContext): boolean =>
  pose !== undefined && pose !== 'relaxed' && pose !== 'saved' && isUnityInput(context.resolve(pose), context);

async function fromFile(pose: string, figure: Figure, options: PoseOptions, context: ReadContext): Promise<Pose> {
  const path = context.resolve(pose);
  if (isPrefabPose(pose, context)) {
    const { poseFromPrefab } = await import('./prefab-pose.ts');
    const settings = await importSettingsOf(figure.path, context);
    return poseFromPrefab(figure.saved, path, settings?.scale(figure.saved.metresPerUnit) ?? 1, context);
  }
  const { readFrame, poseFromFrame } = await import('./clip-pose.ts');
  const key = JSON.stringify(['frame', path, options.poseClip, options.poseTime]);
  const frame = await context.oncePerRun(key, (reading) => readFrame(path, options, reading));
  if (figure.humanoid) return poseFromFrame(measureBody(figure.upright, figure.humanoid), frame);
  context.warn('not-humanoid', `It is no humanoid, so it keeps its own pose in place of ${context.display(path)}.`);
  return new Map();
}

/** The local transforms that the `pose` option gives. A model that is no humanoid is relaxed as it is. */
async function choosePose(figure: Figure, options: PoseOptions, context: ReadContext): Promise<Pose> {
  const { pose = 'saved' } = options;
  const { upright, humanoid } = figure;
  if (pose === 'saved' || (pose === 'relaxed' && !humanoid)) return new Map();
  if (pose === 'relaxed' && humanoid) {
    const { relaxedPose } = await import('./relaxed.ts');
    return context.stage('transform', () => relaxedPose(measureBody(upright, humanoid)));
  }
  return fromFile(pose, figure, options, context).catch((error) => {
    const shown = context.display(context.resolve(pose));
    const isAboutFile = error instanceof AssetError && !error.message.includes(shown);
    throw isAboutFile ? new AssetError(error.code, `The pose ${shown} cannot be used. ${error.message}`) : error;
  });
}

/** The figure with the pose, the stretch and the expression that the options give. */
export async function poseFigure(figure: Figure, options: AvatarOptions, context: ReadContext): Promise<Posed> {
  const { saved, upright, found } = figure;
  const pose = withStretch(saved, await choosePose(figure, options, context), options.stretch);
  const posed = (model: Model): Model => withExpression(applyPose(model, pose), options.expression, context);
  return context.stage('transform', () => {
    const unturned = posed(saved);
    // A prefab may turn the whole skeleton by the way, while a clip's avatar is meant to sit or lie as it does.
    if (isPrefabPose(options.pose, context)) return { unturned, model: stand(unturned, found, options).model };
    return { unturned, model: upright === saved ? unturned : posed(upright) };
  });
}
