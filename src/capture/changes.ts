import { turnVector } from '../data/splat/harmonic-turns.ts';
import { placeSplats } from '../data/splat/place-splats.ts';
import {
  chainPlacements,
  chainTurns,
  HALF_TURN_ABOUT_X,
  NO_MOVE,
  NO_TURN,
  type Placement,
  sameTurn,
  turnAbout,
} from '../data/splat/placement.ts';
import { coefficientCount, inBothDegrees, type SplatSource, withoutHarmonics } from '../data/splat/source.ts';
import { turnForUp, uprightBounds } from './axes.ts';
import { cropSplats, type Region } from './filters.ts';
import type { SplatJobOptions } from './options.ts';

/** What the file says of itself: where its origin is, and which way is up. */
function declaredPlacement(source: SplatSource): Placement {
  const { origin = NO_MOVE.translation, declaredUp } = source;
  const turn = declaredUp ? turnForUp(source, declaredUp) : NO_TURN;
  return { turn, scale: 1, translation: turnVector(turn, origin) };
}

/** `start`, followed by a job's `scale`, `rotate` and `translate`. */
export function wholeMove(
  start: Placement,
  { scale = 1, rotate = [0, 0, 0], translate = [0, 0, 0] }: SplatJobOptions,
): Placement {
  const turns = rotate.map((degrees, axis) => turnAbout(axis, degrees));
  const turn = chainTurns(HALF_TURN_ABOUT_X, ...turns, HALF_TURN_ABOUT_X);
  return chainPlacements(start, { turn, scale, translation: turnVector(HALF_TURN_ABOUT_X, translate) });
}

function regionOf(crop: NonNullable<SplatJobOptions['crop']>): Region {
  const { min = [-Infinity, -Infinity, -Infinity], max = [Infinity, Infinity, Infinity] } = crop;
  const { center = [0, 0, 0], radius = Infinity } = crop;
  return { ...uprightBounds({ min, max }), center: turnVector(HALF_TURN_ABOUT_X, center), radius };
}

function lowerDegree(whole: SplatSource, shDegree: number): SplatSource {
  const source = shDegree === 0 ? withoutHarmonics(whole) : whole;
  if (shDegree >= source.shDegree) return source;
  const [had, kept] = [coefficientCount(source.shDegree), coefficientCount(shDegree)];
  const harmonics = source.layout.harmonics.filter((_, index) => index % had < kept);
  return { ...source, shDegree, layout: { ...source.layout, harmonics } };
}

/** Applies the options that need no look at the splats: `shDegree`, and after `start`, the moves and then `crop`. */
export function changeSplats(
  source: SplatSource,
  options: SplatJobOptions,
  start = declaredPlacement(source),
): SplatSource {
  const { shDegree = source.shDegree, crop } = options;
  const move = wholeMove(start, options);
  const staysPut = move.scale === 1 && move.translation.every((step) => step === 0) && sameTurn(move.turn, NO_TURN);
  const lowered = { ...lowerDegree(source, shDegree), origin: undefined, declaredUp: undefined };
  const moved = staysPut ? lowered : inBothDegrees(lowered, (version) => placeSplats(version, move));
  return crop ? inBothDegrees(moved, (version) => cropSplats(version, regionOf(crop))) : moved;
}
