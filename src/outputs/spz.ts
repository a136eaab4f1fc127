import type { OutputContext } from '../core/context.ts';
import { encodeSpz } from '../formats/splats/spz/encode.ts';
import type { Capture } from '../splat/source.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const { pieces, kept } = await context.stage('encode', () => encodeSpz(capture, capture.minOpacity ?? 0, context));
  const file = context.create('.spz');
  for (const piece of pieces) await file.write(piece);
  context.addStats({ written: kept });
}
