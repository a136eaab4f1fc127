import type { ReadContext } from '../core/context.ts';
import type { SplatSource } from '../data/splat/source.ts';
import { type Axis, verticalOf } from './axes.ts';
import type { SplatJobOptions } from './options.ts';
import { GLANCE, readSpots, SPOT, type Spots, STUDY } from './subject/spots.ts';
import { type Votes, votesOf } from './subject/votes.ts';

/** Only we write these, and always upright. */
const OWN_FORMATS = ['slapsplat', 'vrchat', 'quads'];
/** Votes must add up to this. A glance is rough, so a third of it is enough to have a capture studied. */
const CLEAR = 0.7;
/** A floor that speaks this plainly is never outvoted. */
const PLAIN_FLOOR = 0.5;
/** What chance alone adds to the votes, times the root of the number of splats. */
const CHANCE = 6;
const LEAST_SPLATS = 500;

const countOf = ({ values }: Spots): number => values.length / SPOT.floats;

const caseForTurning = ({ floor, underside, gaze, light }: Votes, spots: Spots): number =>
  -(floor + underside + gaze + light) - CHANCE / Math.sqrt(countOf(spots));

async function isUpsideDown(source: SplatSource, context: ReadContext): Promise<boolean> {
  const glance = source.count < LEAST_SPLATS ? null : await readSpots(source, GLANCE, context);
  if (!glance || countOf(glance) < LEAST_SPLATS || caseForTurning(votesOf(glance), glance) < CLEAR / 3) return false;
  const spots = (await readSpots(source, STUDY, context)) as Spots;
  const votes = votesOf(spots);
  if (votes.floor > PLAIN_FLOOR || caseForTurning(votes, spots) < CLEAR) return false;
  if (caseForTurning({ ...votes, underside: 0 }, spots) >= CLEAR) return true;
  // In a room, the side that the cameras saw least is often the ceiling.
  return (await import('./subject/standpoints.ts')).findStandpoints(spots).length === 0;
}

/** The file's axis to take as up: the job's, or else the file's or its format's, unless the splats clearly say otherwise. */
export async function chooseUp(source: SplatSource, options: SplatJobOptions, context: ReadContext): Promise<Axis> {
  const { rotate, translate, crop, up = rotate || translate || crop ? undefined : 'auto' } = options;
  if (up && up !== 'auto') return up.replace('+', '') as Axis;
  const usual = source.declaredUp ?? verticalOf(source, 1);
  if (!up || source.declaredUp || OWN_FORMATS.includes(source.format)) return usual;
  if (!(await isUpsideDown(source, context))) return usual;
  const found = verticalOf(source, -1);
  const cause = `Its splats show that ${found} is up, not the usual ${usual}, so it was turned`;
  context.warn('stood-upright', `${cause}. Set up: ${found} to agree, or up: ${usual} to undo it.`);
  return found;
}
