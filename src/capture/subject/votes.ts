import { openSubjectKernels } from '../../kernels/subject.ts';
import { SPOT, type Spots, stepFor } from './spots.ts';

const GRID_BYTES = 72 * 1024;
/** As `Side` in `assembly/subject/sides.ts`. */
const SIDE_FLOATS = 7;

/** Signs that a capture is upright. Each is about 1 where it is plain, and negative where it says the opposite. */
export interface Votes {
  /** Its bottom is flat and wide. */
  floor: number;
  /** Its bottom is coarse, and hides the fine splats, as a side does that no camera saw. */
  underside: number;
  /** The cameras looked down. */
  gaze: number;
  /** The light comes from above. */
  light: number;
}

const limited = (vote: number, most: number): number => Math.max(-most, Math.min(vote, most)) || 0;

export function votesOf({ values: spots }: Spots): Votes {
  using arena = openSubjectKernels(spots.byteLength + GRID_BYTES);
  const count = spots.length / SPOT.floats;
  const grid = arena.allocate(Uint8Array, GRID_BYTES).byteOffset;
  const sides = arena.allocate(Float32Array, 2 * SIDE_FLOATS);
  arena.kernels.lookFromEnds(arena.adopt(spots).byteOffset, count, stepFor(count), grid, sides.byteOffset);
  const more = (field: number): number => sides[field] - sides[SIDE_FLOATS + field];
  const times = (field: number, slack: number): number =>
    Math.log((sides[field] + slack) / (sides[SIDE_FLOATS + field] + slack));
  const [grain, brightness, depth, shown, base, bulk, gaze] = [0, 1, 2, 3, 4, 5, 6];
  return {
    floor: limited(1.2 * more(depth) - 0.25 * times(base, 2), 1.2),
    underside: limited(0.6 * times(shown, 0) - 2.5 * more(grain) - 2 * more(bulk), 1.5),
    gaze: limited(4 * more(gaze), 1),
    light: limited(2 * times(brightness, 0.02), 0.6),
  };
}
