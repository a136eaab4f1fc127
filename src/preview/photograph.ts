import type { OutputContext, ReadContext } from '../core/context.ts';
import type { KindDescriptor, SceneBody } from '../core/descriptors.ts';
import { type Pictures, takePictures } from '../render/gpu/pictures.ts';
import type { Framing, Orbit, Scene } from '../render/scene.ts';
import type { PictureOptions } from './options.ts';

/** The scene of a loaded input of any kind. */
export async function sceneOf(
  source: unknown,
  options: PictureOptions,
  context: ReadContext,
  kind: KindDescriptor,
): Promise<Scene> {
  return (await (await kind.scene?.())?.buildScene(source, options, context)) as Scene;
}

/** Where the picture shows an output that is measured against its input: that input's scene, framed the same. */
export async function originalOf(
  source: unknown,
  options: PictureOptions,
  context: ReadContext,
  kind: KindDescriptor,
): Promise<Scene | undefined> {
  const body = (await kind.scene?.()) as (SceneBody & { buildOriginal?: SceneBody['buildScene'] }) | undefined;
  return (await body?.buildOriginal?.(source, options, context)) as Scene | undefined;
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
