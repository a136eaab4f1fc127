import { uprightBounds } from '../../capture/axes.ts';
import type { SplatJobOptions } from '../../capture/options.ts';
import { prepareCapture } from '../../capture/prepare.ts';
import { subjectBounds } from '../../capture/subject/bounds.ts';
import { GLANCE, isStudied, readSpots } from '../../capture/subject/spots.ts';
import type { ReadContext } from '../../core/context.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import type { Bounds } from '../../core/geometry.ts';
import type { Stats } from '../../core/stats.ts';
import { knownSurvey, surveySplats } from '../../data/splat/scan.ts';
import { type Capture, coefficientCount, plainLayout, type SplatSource } from '../../data/splat/source.ts';
import { readSplats } from '../../files/read-splats.ts';

/** A file's size says little of how many splats it holds, or of what the options must keep of each. */
function bytesForEach(
  { count, shDegree }: SplatSource,
  { maxSplats = Infinity, removeFloaters }: SplatJobOptions,
): number {
  const thinned = maxSplats < count ? 100 + (8 * plainLayout(shDegree).stride * maxSplats) / count : 0;
  return 40 + 3 * coefficientCount(shDegree) + Math.max(thinned, removeFloaters ? 200 : 0);
}

export async function load(path: string, options: SplatJobOptions, context: ReadContext): Promise<Capture> {
  const source = await readSplats(path, context);
  expectMemory('splats', source.count * bytesForEach(source, options));
  // Packed assets were culled when they were made.
  const minOpacity = options.minOpacity ?? (source.format === 'slapsplat' ? 0 : undefined);
  return { ...(await prepareCapture(source, options, context)), minOpacity };
}

/** The box of all its splats. It warns of those that are broken. */
export async function surveyCapture(capture: Capture, context: ReadContext): Promise<Bounds | null> {
  const { bounds } = await surveySplats(capture, context);
  const whole = capture.unthinned ?? capture;
  const { broken } = await surveySplats(whole, context);
  if (broken > 0) {
    context.warn(
      'non-finite-splats',
      `${broken} of ${whole.count} splats have values that are not finite, and were dropped.`,
    );
  }
  return bounds;
}

/** A run that only streams its splats makes do with a glance. */
async function boxOfSubject(
  capture: Capture,
  whole: Bounds,
  isHurried: boolean,
  context: ReadContext,
): Promise<Bounds | null> {
  const subject = isHurried
    ? null
    : await (await import('../../capture/subject/subject.ts')).subjectOf(capture, context);
  const spots = subject?.spots ?? (await readSpots(capture, GLANCE, context));
  return spots && uprightBounds(subjectBounds(spots, whole, subject?.kind === 'room'));
}

export async function describe(capture: Capture, context: ReadContext): Promise<Stats> {
  const isHurried = knownSurvey(capture) !== undefined && !isStudied(capture);
  const bounds = await surveyCapture(capture, context);
  return {
    kind: 'splats',
    format: capture.format,
    splats: (capture.unthinned ?? capture).count,
    shDegree: capture.shDegree,
    bounds,
    uprightBounds: bounds && uprightBounds(bounds),
    up: capture.up,
    subjectBounds: bounds && (await boxOfSubject(capture, bounds, isHurried, context)),
  };
}
