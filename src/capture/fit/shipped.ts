import type { OutputContext } from '../../core/context.ts';
import type { Capture } from '../../data/splat/source.ts';

/** Even a capture with no harmonics changes colour with the view, as its soft splats pass over each other. */
const FITTED_DEGREE = 3;

/** The splats that the slapsplat output packs with these options. Only a fit loads the GPU's code. */
export async function shippedSplats(
  capture: Capture,
  { fit, sh }: { fit?: boolean; sh?: boolean },
  context: OutputContext,
): Promise<{ capture: Capture; likeness?: number }> {
  if (!fit) return { capture };
  const { fitCapture } = await import('./fit-capture.ts');
  return fitCapture(capture, { shDegree: sh ? FITTED_DEGREE : 0 }, context);
}
