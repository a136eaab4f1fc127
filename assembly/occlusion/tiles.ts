// After a map's samples come its tiles, each with the least nearness of the samples in it.

import { withSlack } from './points';

const TILE_SHIFT = 2;
const TILE = 1 << TILE_SHIFT;

export function measureTiles(map: usize, width: i32, height: i32): void {
  let tile = map + ((width * height) << 4);
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE, tile += 4) {
      let least = f32x4.splat(1);
      for (let row = top; row < min(top + TILE, height); row++) {
        for (let column = left; column < min(left + TILE, width); column++) {
          least = i32x4.min_s(least, v128.load(map + ((row * width + column) << 4)));
        }
      }
      least = i32x4.min_s(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
      store<i32>(tile, min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1)));
    }
  }
}

/** Whether every tile that a box touches is nearer than all of it. */
export function isBuried(least: v128, most: v128, map: usize, width: i32, height: i32): bool {
  const first = i32x4.max_s(i32x4.trunc_sat_f32x4_s(least), i32x4.splat(0));
  const last = i32x4.trunc_sat_f32x4_s(f32x4.floor(most));
  const left = i32x4.extract_lane(first, 0) >> TILE_SHIFT;
  const right = min(i32x4.extract_lane(last, 0), width - 1) >> TILE_SHIFT;
  const bottom = min(i32x4.extract_lane(last, 1), height - 1) >> TILE_SHIFT;
  const nearest = withSlack(f32x4.extract_lane(most, 2));
  for (let row = i32x4.extract_lane(first, 1) >> TILE_SHIFT; row <= bottom; row++) {
    const tiles = map + ((width * height) << 4) + ((row * ((width + TILE - 1) >> TILE_SHIFT)) << 2);
    for (let column = left; column <= right; column++) if (load<f32>(tiles + (column << 2)) <= nearest) return false;
  }
  return true;
}
