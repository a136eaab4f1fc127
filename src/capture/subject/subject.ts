import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { boundsOfSpots, readSpots, type Spots, STUDY } from './spots.ts';
import { findStandpoints, type Standpoint } from './standpoints.ts';

/** What a capture is of, in the rows' axes. */
export interface Subject {
  /** An object is cut out of its surroundings, a scene runs on into them, and a room can be seen only from within. */
  kind: 'object' | 'scene' | 'room';
  /** Without floaters, sky or scenery. It is from a sample, so a few splats lie just outside. */
  bounds: Bounds;
  /** Free places for an eye in a room, best first. */
  standpoints: Vec3[];
  /** The same, with what is seen from each. */
  views: Standpoint[];
  spots: Spots;
}

const subjects = new WeakMap<SplatSource['open'], Promise<Subject | null>>();

async function findSubject(source: SplatSource, context: ReadContext): Promise<Subject | null> {
  const spots = await readSpots(source, STUDY, context);
  if (!spots) return null;
  const views = findStandpoints(spots);
  const kind = views.length > 0 ? 'room' : spots.runsOn ? 'scene' : 'object';
  return { kind, bounds: boundsOfSpots(spots.values), standpoints: views.map(({ eye }) => eye), views, spots };
}

/** Null for a capture with no splats. It is found once, however many outputs ask. */
export const subjectOf = (source: SplatSource, context: ReadContext): Promise<Subject | null> =>
  cached(subjects, source.open, () => findSubject(source, context));
