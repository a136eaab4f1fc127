import type { OutputContext, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Capture } from '../../data/splat/source.ts';
import { readSwatches, type Swatches, type SwatchNeeds } from './swatches.ts';

function needsOf(requested: OutputContext['requested']): SwatchNeeds {
  const slapsplat = requested.slapsplat as { sh: boolean } | undefined;
  return {
    harmonics: Boolean(slapsplat?.sh || requested.png || requested.turntable),
    rotations: 'quads' in requested,
  };
}

/** One pass over the input for all of an asset's outputs. What another output needs never changes a byte. */
export function sharedSwatches(
  capture: Capture,
  own: Partial<SwatchNeeds>,
  context: ReadContext | OutputContext,
): Promise<Swatches> {
  const others = needsOf('requested' in context ? context.requested : {});
  const needs = { harmonics: own.harmonics || others.harmonics, rotations: own.rotations || others.rotations };
  return context.once(`swatches ${JSON.stringify(needs)}`, async (reading) =>
    reading.keep(await reading.stage('read', () => readSwatches(capture, needs, reading))),
  );
}

/** Refuses a capture that would give assets with nothing in them. */
export function requireSwatches({ count, survey, minOpacity }: Swatches): void {
  if (count > 0) return;
  throw new AssetError(
    'no-splats',
    survey.sound > 0
      ? `None of its ${survey.sound} splats has an opacity of ${minOpacity} or more. Lower minOpacity.`
      : 'No usable splat is left of it. Check the file, and any crop.',
  );
}
