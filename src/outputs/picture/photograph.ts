import type { KindName, OutputContext, ReadContext } from '../../core/context.ts';
import { type Pictures, takePictures } from '../../gpu/pictures.ts';
import type { PictureOptions } from '../../options/picture.ts';
import type { Framing, Orbit, Scene } from '../../render/scene.ts';

interface SceneModule {
  buildScene(source: unknown, options: PictureOptions, context: ReadContext): Promise<Scene>;
}

/** The scene of a loaded input of any kind. */
export async function sceneOf(
  source: unknown,
  options: PictureOptions,
  context: ReadContext,
  kind: KindName,
): Promise<Scene> {
  const { buildScene }: SceneModule = await import(`../../scenes/${kind}.ts`);
  return buildScene(source, options, context);
}

/** Draws a scene in the GPU process, from each camera that `aim` chooses. */
export async function photograph(
  scene: Scene,
  aim: (framing: Framing) => Orbit[],
  options: PictureOptions,
  context: OutputContext,
): Promise<Pictures> {
  const { gpuPort } = context;
  if (!gpuPort) throw new Error('A picture was asked of a task that has no line to the GPU process.');
  const pictures = await context.stage('render', () => takePictures(gpuPort, scene, aim(scene.framing), options));
  context.gpuSpan(...pictures.span);
  return pictures;
}
