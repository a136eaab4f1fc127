import type { OutputContext, ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { keyOf } from '../../core/key-of.ts';
import type { Capture } from '../../data/splat/source.ts';
import { readSwatches, type Swatches, type SwatchNeeds } from './swatches.ts';

/** One pass over a capture for all of an asset's outputs. What another's descriptor `needs` never changes a byte. */
export function sharedSwatches(
  capture: Capture,
  own: Partial<SwatchNeeds>,
  context: ReadContext | OutputContext,
): Promise<Swatches> {
  const isNeeded = (need: keyof SwatchNeeds): boolean => own[need] || ('needs' in context && context.needs.has(need));
  const needs = { harmonics: capture.shDegree > 0 && isNeeded('harmonics'), rotations: isNeeded('rotations') };
  return context.once(`swatches ${keyOf(capture)} ${JSON.stringify(needs)}`, async (reading) =>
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
