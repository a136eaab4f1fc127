import type { OutputContext } from '../core/context.ts';
import { writePly } from '../formats/ply/write-splats.ts';
import type { Capture } from '../splat/source.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const write = (claimed: number): Promise<number> =>
    context.stage('encode', () => writePly(capture, capture.minOpacity ?? 0, claimed, context.create('.ply'), context));
  // The count comes before the splats. Usually all are kept, and then one pass is enough.
  const kept = await write(capture.count);
  if (kept !== capture.count) {
    await context.discard('.ply');
    await write(kept);
  }
  context.addStats({ written: kept });
}
