import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { chainPlacements, NO_MOVE, type Placement, signTurn } from '../data/splat/placement.ts';
import type { SplatSource } from '../data/splat/source.ts';
import { type Axis, turnForUp, uprightBounds } from './axes.ts';
import { changeSplats, wholeMove } from './changes.ts';
import type { SplatJobOptions } from './options.ts';
import { boundsOfSpots, GLANCE, readSpots, STUDY } from './subject/spots.ts';
import { chooseUp } from './up.ts';

/** Positions that end up in coarser steps than this are worth a warning. */
const FINE_STEP = 0.001;

const listed = (point: number[]): string => `[${point.map((value) => Number(value.toFixed(3))).join(', ')}]`;

async function refuseEmptyCrop(uncropped: SplatSource, context: ReadContext): Promise<void> {
  const spots = await readSpots(uncropped, STUDY, context);
  if (!spots) return;
  const { min, max } = uprightBounds(boundsOfSpots(spots.values));
  const where = `The subject lies from ${listed(min)} to ${listed(max)}, with x right, y up and z toward you`;
  throw new AssetError('no-splats', `The crop keeps no splat. ${where}. Move the crop there.`);
}

function warnOfFarPositions({ translation }: Placement, context: ReadContext): void {
  const far = Math.max(...translation.map(Math.abs));
  const step = 2 ** (Math.floor(Math.log2(far)) - 23);
  if (step < FINE_STEP) return;
  const cause = `It lies ${Math.round(far)} units from the origin, so its positions are rounded to steps of ${step}`;
  context.warn('coarse-positions', `${cause}. Set place: true, or bring it nearer with translate.`);
}

/** A file's splats with all of a job's options applied, and the file's axis that was taken as up. */
export async function prepareCapture(
  file: SplatSource,
  options: SplatJobOptions,
  context: ReadContext,
): Promise<SplatSource & { up: Axis }> {
  const { removeFloaters, mirror, place, height, crop, maxSplats = Infinity } = options;
  const up = await chooseUp(file, options, context);
  const source = removeFloaters ? await (await import('./floaters/floaters.ts')).withoutFloaters(file, context) : file;

  const mirrored = signTurn(mirror === 'x' ? -1 : 1, mirror === 'y' ? -1 : 1, mirror === 'z' ? -1 : 1);
  let start = chainPlacements({ ...NO_MOVE, turn: turnForUp(source, up) }, { ...NO_MOVE, turn: mirrored });
  if (place || height) start = await (await import('./stand.ts')).standSubject(source, start, options, context);
  if (source.origin && !place) {
    start = chainPlacements({ ...NO_MOVE, translation: source.origin }, start);
    warnOfFarPositions(wholeMove(start, options), context);
  }

  const changed = changeSplats(source, options, start);
  // The report's subjectBounds then come from as close a look as the placing did.
  if (place || height) await readSpots(changed, STUDY, context);
  if (crop && !(await readSpots(changed, GLANCE, context))) {
    await refuseEmptyCrop(changeSplats(source, { ...options, crop: undefined }, start), context);
  }
  return { ...(maxSplats < changed.count ? (await import('./thin.ts')).limitSplats(changed, maxSplats) : changed), up };
}
