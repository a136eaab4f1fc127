import type { OutputContext } from '../../core/context.ts';
import type { KindDescriptor } from '../../core/descriptors.ts';
import { encodePicture, type PictureFormat } from '../../formats/png.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { photograph, sceneOf } from '../../preview/photograph.ts';
import { fitCamera } from '../../render/camera.ts';

/** `render` also passes the `format` that its file's name asks for. */
export async function build(
  source: unknown,
  { format = 'png', ...options }: PictureOptions & { format?: PictureFormat },
  context: OutputContext,
  kind: KindDescriptor,
): Promise<void> {
  const scene = await sceneOf(source, options, context, kind);
  const picture = await photograph(scene, (framing) => [fitCamera(framing, options)], options, context);
  await context.write(`.${format}`, await context.stage('encode', () => encodePicture(picture, format)));
}
