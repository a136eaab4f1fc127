import type { ReadContext } from '../core/context.ts';
import { gaussiansOf } from '../data/splat/gaussians.ts';
import type { Capture } from '../data/splat/source.ts';
import { type GaussianLayer, UPRIGHT } from '../render/scene.ts';

/** A capture as it was trained, upright. It is read once for all of an asset's outputs, so leave its arrays alone. */
export function gaussianLayerOf(capture: Capture, context: ReadContext): Promise<GaussianLayer> {
  return context.once(`gaussians ${capture.shDegree} ${capture.minOpacity}`, async (reading) => {
    const gaussians = await reading.stage('read', () => gaussiansOf(capture, reading, capture.minOpacity));
    return { ...gaussians, transform: UPRIGHT, antialiased: capture.antialiased };
  });
}
