import type { OutputContext } from '../core/context.ts';
import { writeQuads } from '../formats/ply/write-quads.ts';
import type { Capture } from '../splat/source.ts';
import { centerOf, keptBounds } from '../splat/swatch/group.ts';
import { requireSwatches, sharedSwatches } from '../splat/swatch/shared-pass.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const swatches = await sharedSwatches(capture, { rotations: true }, context);
  requireSwatches(swatches);
  const center = centerOf(keptBounds(swatches));
  await context.stage('write', () => writeQuads(context.create('.quads.ply'), swatches, center));
  context.addStats({ kept: swatches.count, quadsCenter: center });
}
