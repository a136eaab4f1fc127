import { changeSplats, uprightBounds } from '../../capture/changes.ts';
import type { SplatJobOptions } from '../../capture/options.ts';
import type { ReadContext } from '../../core/context.ts';
import type { Stats } from '../../core/stats.ts';
import { surveySplats } from '../../data/splat/scan.ts';
import type { Capture } from '../../data/splat/source.ts';
import { readSplats } from '../../files/read-splats.ts';

export async function load(path: string, options: SplatJobOptions, context: ReadContext): Promise<Capture> {
  const source = await readSplats(path, context);
  // Packed assets were culled when they were made.
  const minOpacity = options.minOpacity ?? (source.format === 'slapsplat' ? 0 : undefined);
  return { ...changeSplats(source, options), minOpacity };
}

export async function describe(capture: Capture, context: ReadContext): Promise<Stats> {
  const { broken, bounds } = await surveySplats(capture, context);
  if (broken > 0) {
    context.warn(
      'non-finite-splats',
      `${broken} of ${capture.count} splats have values that are not finite, and were dropped.`,
    );
  }
  return {
    kind: 'splats',
    format: capture.format,
    splats: capture.count,
    shDegree: capture.shDegree,
    bounds,
    uprightBounds: bounds && uprightBounds(bounds),
  };
}
