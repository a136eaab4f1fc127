// What a capture shows from above and from below, taking the splats in each cell of a coarse grid as an even haze.

import { exp4 } from '../common/exp-log';
import { quantile } from './quantile';
import { SPOT_BYTES, Spot } from './spots';

const SIDE = 12;
const LAYERS = 32;
/** A cell holds its spots' cover, that times their grain and their brightness, and their number. */
const CELL_BYTES = 16;
/** Each axis's least coordinate, and its cells a unit. */
const FRAME = memory.data(32, 16);
/** Splats overlap many times over, so the haze is thinned until a look goes a few layers deep. */
const USUAL_DEPTH: f32 = 2;
const END_LAYERS = 3;

/** Means over what shows from one end. The host has the same list. */
@unmanaged
class Side {
  grain: f32;
  brightness: f32;
  /** From 0 at this end to 1 at the other. */
  depth: f32;
  /** The share of the splats that shows. */
  shown: f32;
  /** How many cells the layers at this end cover. */
  base: f32;
  /** How much nearer to this end the splats' area lies than their number does. */
  bulk: f32;
  /** How far the cameras looked from this end. */
  gaze: f32;
}

function fillGrid(spots: usize, count: u32, step: u32, grid: usize): f32 {
  let cellArea: f32 = 1;
  for (let each: u32 = 0; each < 3; each++) {
    const weights = spots + offsetof<Spot>('opacity');
    const least = quantile(spots + (each << 2), weights, step * SPOT_BYTES, count / step, 0.01);
    const most = quantile(spots + (each << 2), weights, step * SPOT_BYTES, count / step, 0.99);
    // A sheet with no thickness lies in the middle, and not at one end.
    const length = max<f32>(most - least, each === 1 ? 0.5 / load<f32>(FRAME, 16) : 1e-12);
    const gain = <f32>(each === 1 ? LAYERS : SIDE) / length;
    store<f32>(FRAME + (each << 2), (least + most - length) / 2);
    store<f32>(FRAME + (each << 2), gain, 16);
    if (each !== 1) cellArea /= gain;
  }
  const lasts = i32x4(SIDE - 1, LAYERS - 1, SIDE - 1, 0);
  const steps = i32x4(LAYERS, 1, SIDE * LAYERS, 0);
  memory.fill(grid, 0, SIDE * SIDE * LAYERS * CELL_BYTES);
  let total: f32 = 0;
  for (const end = spots + count * SPOT_BYTES; spots < end; spots += SPOT_BYTES) {
    const spot = changetype<Spot>(spots);
    const place = f32x4.mul(f32x4.sub(v128.load(spots), v128.load(FRAME)), v128.load(FRAME, 16));
    const parts = i32x4.mul(i32x4.min_u(i32x4.trunc_sat_f32x4_u(place), lasts), steps);
    const index = i32x4.extract_lane(parts, 0) + i32x4.extract_lane(parts, 1) + i32x4.extract_lane(parts, 2);
    const cover = min<f32>(spot.coverY / cellArea, 1.5) + 1e-9;
    const cell = grid + index * CELL_BYTES;
    v128.store(cell, f32x4.add(v128.load(cell), f32x4(cover, cover * spot.grain, cover * spot.brightness, 1)));
    total += cover;
  }
  return total;
}

/** Writes a `Side` for the view from above, then one for that from below. `grid` takes 72 kB. */
export function lookFromEnds(spots: usize, count: u32, step: u32, grid: usize, sides: usize): void {
  const total = fillGrid(spots, count, step, grid);
  const thinning = min<f32>(1, (USUAL_DEPTH * <f32>(SIDE * SIDE)) / total);
  let gaze: f32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    gaze += changetype<Spot>(spots + index * SPOT_BYTES).gaze / <f32>count;
  }
  for (let end = 0; end < 2; end++) {
    const side = changetype<Side>(sides + end * offsetof<Side>());
    let sums = f32x4.splat(0);
    let depths: f32 = 0;
    side.base = side.bulk = 0;
    for (let column = 0; column < SIDE * SIDE; column++) {
      let clear: f32 = 1;
      for (let layer = 0; layer < LAYERS; layer++) {
        const cell = v128.load(grid + (column * LAYERS + (end ? LAYERS - 1 - layer : layer)) * CELL_BYTES);
        const cover = f32x4.extract_lane(cell, 0);
        if (cover === 0) continue;
        const stopped = clear * (1 - f32x4.extract_lane(exp4(f32x4.splat(-cover * thinning)), 0));
        sums = f32x4.add(sums, f32x4.mul(cell, f32x4.splat(stopped / cover)));
        clear -= stopped;
        depths += (stopped * <f32>layer) / <f32>LAYERS;
        side.bulk -= ((cover / total - f32x4.extract_lane(cell, 3) / <f32>count) * <f32>layer) / <f32>LAYERS;
        if (layer < END_LAYERS) side.base += stopped;
      }
    }
    const seen = f32x4.extract_lane(sums, 0);
    side.grain = f32x4.extract_lane(sums, 1) / seen;
    side.brightness = f32x4.extract_lane(sums, 2) / seen;
    side.shown = f32x4.extract_lane(sums, 3) / thinning / <f32>count;
    side.depth = depths / seen;
    side.gaze = end ? -gaze : gaze;
  }
}
