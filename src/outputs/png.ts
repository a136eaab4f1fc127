import type { KindName, OutputContext } from '../core/context.ts';
import { encodePng } from '../formats/png.ts';
import type { PictureOptions } from '../options/picture.ts';
import { fitCamera } from '../render/camera.ts';
import { photograph, sceneOf } from './picture/photograph.ts';

export async function build(
  source: unknown,
  options: PictureOptions,
  context: OutputContext,
  kind: KindName,
): Promise<void> {
  const scene = await sceneOf(source, options, context, kind);
  const picture = await photograph(scene, (framing) => [fitCamera(framing, options)], options, context);
  await context.write('.png', await context.stage('encode', () => encodePng(picture)));
}
