import type { Bounds, Vec3 } from '../core/geometry.ts';
import { turnVector } from '../data/splat/harmonic-turns.ts';
import {
  chainTurns,
  HALF_TURN_ABOUT_X,
  NO_TURN,
  placeSplats,
  reverseTurn,
  sameTurn,
  turnAbout,
} from '../data/splat/placement.ts';
import { coefficientCount, type SplatSource, type Turn, withoutHarmonics } from '../data/splat/source.ts';
import { cropSplats, limitSplats, type Region } from './filters.ts';
import type { SplatJobOptions } from './options.ts';

const UP_AXES: Record<string, Vec3> = {
  x: [1, 0, 0],
  y: [0, 1, 0],
  z: [0, 0, 1],
  '-x': [-1, 0, 0],
  '-y': [0, -1, 0],
  '-z': [0, 0, -1],
};

/** From a file's axes to the rows', in which -y is up. */
const UP_TURNS: Record<string, Turn> = {
  x: turnAbout(2, -90),
  y: HALF_TURN_ABOUT_X,
  z: turnAbout(0, 90),
  '-x': turnAbout(2, 90),
  '-y': NO_TURN,
  '-z': turnAbout(0, -90),
};

/** A box in the rows' axes as the options would give it, or the other way round. */
export function uprightBounds({ min, max }: Bounds): Bounds {
  return { min: [min[0], -max[1], -max[2]], max: [max[0], -min[1], -min[2]] };
}

/** Undoes the reader's change of axes and makes the one that `up` calls for, unless the two agree on what is up. */
function correctionFor({ fileTurn = NO_TURN }: SplatSource, up: string | undefined): Turn {
  const axis = up?.replace('+', '');
  if (!axis || turnVector(fileTurn, UP_AXES[axis])[1] === -1) return NO_TURN;
  return chainTurns(reverseTurn(fileTurn), UP_TURNS[axis]);
}

function moveSplats(
  source: SplatSource,
  { up, scale = 1, rotate, translate = [0, 0, 0] }: SplatJobOptions,
): SplatSource {
  const turns = (rotate ?? []).map((degrees, axis) => turnAbout(axis, degrees));
  const turn = chainTurns(correctionFor(source, up), HALF_TURN_ABOUT_X, ...turns, HALF_TURN_ABOUT_X);
  const staysPut = scale === 1 && translate.every((step) => step === 0) && sameTurn(turn, NO_TURN);
  return staysPut
    ? source
    : placeSplats(source, { turn, scale, translation: turnVector(HALF_TURN_ABOUT_X, translate) });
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

/** Applies a job's `shDegree`, `up`, `scale`, `rotate`, `translate`, `crop` and `maxSplats`, in that order. */
export function changeSplats(source: SplatSource, options: SplatJobOptions): SplatSource {
  const { shDegree = source.shDegree, up = source.declaredUp, crop, maxSplats = Infinity } = options;
  const lowered = lowerDegree(source, shDegree);
  const inBoth = (given: SplatSource, change: (version: SplatSource) => SplatSource): SplatSource => ({
    ...change(given),
    lighter: given.lighter && change(given.lighter),
  });
  const moved = inBoth(lowered, (version) => moveSplats(version, { ...options, up }));
  const cropped = crop ? inBoth(moved, (version) => cropSplats(version, regionOf(crop))) : moved;
  return maxSplats < source.count ? inBoth(cropped, (version) => limitSplats(version, maxSplats)) : cropped;
}
