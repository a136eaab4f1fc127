import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { writeDotSplat } from '../../formats/dot-splat/codec.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const file = context.create('.splat');
  const written = await context.stage('encode', () => writeDotSplat(capture, capture.minOpacity ?? 0, file, context));
  context.addStats({ written });
}
