import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';
import { encodeSpz } from '../../formats/spz/encode.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const { pieces, kept } = await context.stage('encode', () => encodeSpz(capture, capture.minOpacity ?? 0, context));
  const file = context.create('.spz');
  for (const piece of pieces) await file.write(piece);
  context.addStats({ written: kept });
}
