import type { OutputContext } from '../../core/context.ts';
import type { KindDescriptor } from '../../core/descriptors.ts';
import { encodePng } from '../../formats/png.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { photograph, sceneOf } from '../../preview/photograph.ts';
import { fitCamera } from '../../render/camera.ts';

export async function build(
  source: unknown,
  options: PictureOptions,
  context: OutputContext,
  kind: KindDescriptor,
): Promise<void> {
  const scene = await sceneOf(source, options, context, kind);
  const picture = await photograph(scene, (framing) => [fitCamera(framing, options)], options, context);
  await context.write('.png', await context.stage('encode', () => encodePng(picture)));
}
