import type { OutputContext } from '../core/context.ts';
import { writeDotSplat } from '../formats/splats/dot-splat.ts';
import type { Capture } from '../splat/source.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const file = context.create('.splat');
  const written = await context.stage('encode', () => writeDotSplat(capture, capture.minOpacity ?? 0, file, context));
  context.addStats({ written });
}
