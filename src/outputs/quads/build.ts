import { centerOf, keptBounds } from '../../capture/swatch/group.ts';
import { requireSwatches, sharedSwatches } from '../../capture/swatch/shared-pass.ts';
import { writeQuads } from '../../capture/swatch/write-quads.ts';
import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';

export async function build(capture: Capture, _options: unknown, context: OutputContext): Promise<void> {
  const swatches = await sharedSwatches(capture, { rotations: true }, context);
  requireSwatches(swatches);
  const center = centerOf(keptBounds(swatches));
  await context.stage('write', () => writeQuads(context.create('.quads.ply'), swatches, center));
  context.addStats({ kept: swatches.count, quadsCenter: center });
}
