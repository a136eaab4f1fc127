import { mat3, quat } from 'gl-matrix';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { Bounds, Vec3 } from '../core/geometry.ts';
import { turnVector } from '../data/splat/harmonic-turns.ts';
import { placeSplats } from '../data/splat/place-splats.ts';
import { chainPlacements, NO_MOVE, type Placement } from '../data/splat/placement.ts';
import { surveySplats } from '../data/splat/scan.ts';
import { type SplatSource, type Turn, withoutHarmonics } from '../data/splat/source.ts';
import { ROW_UP } from './axes.ts';
import type { SplatJobOptions } from './options.ts';
import { subjectBounds } from './subject/bounds.ts';
import { findFloor } from './subject/floor.ts';
import { quantileOf } from './subject/spots.ts';
import { type Subject, subjectOf } from './subject/subject.ts';

/** Against the subject's height. */
const FLOOR_THICKNESS = 0.1;

/** The least turn that makes this direction point up. */
function levelling(up: Vec3): Turn {
  // `rotationTo` gives no turn for less than a twelfth of a degree, which is finer than a floor is found.
  const matrix = mat3.fromQuat([], quat.rotationTo([], up, ROW_UP));
  return [0, 3, 6].map((at) => [matrix[at], matrix[at + 1], matrix[at + 2]]) as Turn;
}

/** A thing rests on its lowest point. But one walks on a floor, whatever haze hangs beneath it. Here y points down. */
function footOf({ kind, spots }: Subject, floor: number, { min, max }: Bounds): number {
  const slack = FLOOR_THICKNESS * (max[1] - min[1]);
  const hasOnlyHazeBeneath = quantileOf(spots.values, 1, 0.97) < floor + slack / 2 && max[1] > floor + slack;
  return kind !== 'object' || hasOnlyHazeBeneath ? floor : max[1];
}

/** `upright`, followed by what `place` and `height` ask for. */
export async function standSubject(
  source: SplatSource,
  upright: Placement,
  { place, height }: SplatJobOptions,
  context: ReadContext,
): Promise<Placement> {
  const after = (placement: Placement): SplatSource => placeSplats(withoutHarmonics(source), placement);
  const tilted = place ? await subjectOf(after(upright), context) : null;
  const floor = tilted && findFloor(tilted.spots);
  const level = { ...NO_MOVE, turn: floor ? levelling(floor.up) : NO_MOVE.turn };
  const levelled = after(chainPlacements(upright, level));
  const [subject, survey] = [await subjectOf(levelled, context), await surveySplats(levelled, context)];
  if (!subject || !survey.bounds) return upright;

  const { min, max } = subjectBounds(subject.spots, survey.bounds, subject.kind === 'room');
  const bottom = floor ? footOf(subject, turnVector(level.turn, floor.point)[1], { min, max }) : max[1];
  const translation: Vec3 = place ? [-(min[0] + max[0]) / 2, -bottom, -(min[2] + max[2]) / 2] : [0, 0, 0];
  if (height && !(bottom > min[1]))
    throw new AssetError('no-height', 'Its subject is flat, so it has no height to scale. Use scale.');
  const scale = height ? height / (bottom - min[1]) : 1;
  return chainPlacements(upright, level, { ...NO_MOVE, translation }, { ...NO_MOVE, scale });
}
