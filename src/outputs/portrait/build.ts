import { type PoseOptions, poseOptions } from '../../avatar/options.ts';
import { poseFigure } from '../../avatar/posing/figure.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext, ReadContext } from '../../core/context.ts';
import { encodePicture } from '../../formats/png.ts';
import { buildScene, type Framer } from '../../preview/model/scene.ts';
import { photograph } from '../../preview/photograph.ts';
import { framePortrait, onStage } from '../../preview/portrait/frame.ts';
import type { ModelStaging } from '../../preview/world/options.ts';
import { fitCamera } from '../../render/camera.ts';
import type { Scene } from '../../render/scene.ts';
import type { PortraitOptions } from './descriptor.ts';

/** The portrait's own pose and face come first, then the job's. With neither, it is relaxed. */
async function sitterOf(source: ModelSource, own: PortraitOptions, context: ReadContext): Promise<ModelSource> {
  const job = source.options;
  const asksMore = Object.keys(poseOptions.shape).some((name) => own[name as keyof PoseOptions] !== undefined);
  if (job.pose !== undefined && !asksMore) return source;
  const [pose, expression] = [own.pose ?? job.pose ?? 'relaxed', own.expression ?? job.expression];
  const { poseClip = job.poseClip, poseTime = job.poseTime } = own;
  const wanted = { ...job, pose, poseClip, poseTime, expression };
  return { ...source, ...(await poseFigure(source.figure, wanted, context)) };
}

export async function scene(
  source: ModelSource,
  options: PortraitOptions & Pick<ModelStaging, 'world'>,
  context: ReadContext,
): Promise<Scene> {
  const { frame, ...picture } = options;
  const sitter = await sitterOf(source, options, context);
  const framer: Framer = (drawn) => context.stage('transform', () => framePortrait(sitter, drawn, frame, picture));
  const built = await buildScene(sitter, picture, context, framer);
  return options.world === undefined ? built : { ...built, framing: onStage(framer, built) };
}

export async function build(source: ModelSource, options: PortraitOptions, context: OutputContext): Promise<void> {
  const { format } = options;
  const sitting = await scene(source, options, context);
  const picture = await photograph(sitting, (framing) => [fitCamera(framing, options)], options, context);
  await context.write(`.portrait.${format}`, await context.stage('encode', () => encodePicture(picture, format)));
}
