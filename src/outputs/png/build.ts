import type { OutputContext } from '../../core/context.ts';
import type { KindDescriptor } from '../../core/descriptors.ts';
import { encodePicture, type PictureFormat } from '../../formats/png.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { originalOf, photograph, sceneOf } from '../../preview/photograph.ts';
import { fitCamera } from '../../render/camera.ts';
import type { Scene } from '../../render/scene.ts';

/** `render` passes the `format` that its file's name asks for, and wants that one file alone. */
export async function build(
  source: unknown,
  { format, ...options }: PictureOptions & { format?: PictureFormat },
  context: OutputContext,
  kind: KindDescriptor,
): Promise<void> {
  async function write(scene: Scene, suffix: string, encoding: PictureFormat): Promise<void> {
    const picture = await photograph(scene, (framing) => [fitCamera(framing, options)], options, context);
    await context.write(suffix, await context.stage('encode', () => encodePicture(picture, encoding)));
  }

  await write(await sceneOf(source, options, context, kind), `.${format ?? 'png'}`, format ?? 'png');
  const original = !format && (await originalOf(source, options, context, kind));
  if (original) await write(original, '.source.webp', 'webp');
}
