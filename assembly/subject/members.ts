// The subject is what hangs together with the place where the fine splats crowd.

import { dot } from '../common/vectors';
import { quantile } from './quantile';
import { SPOT_BYTES, Spot } from './spots';

/** A grid round the middle, in which spots of neighbouring cells touch. Lengths are in median distances. */
const SIDE = 64;
/** What lies further off than this is a sky, and does not count as scenery. */
const SKY: f32 = 50;
/** Of a subject that runs on into scenery, this much is kept. */
const REACH: f32 = 4;
/** A group that stands apart belongs to the subject if it holds this share of the spots. */
const LEAST_SHARE: f32 = 0.04;
/** A subject that was cut out of its surroundings leaves no more than this share, and ends within this distance. */
const MOST_SCENERY: f32 = 0.03;
const FARTHEST: f32 = 7;

const FILLED: u8 = 1;
const DROPPED: u8 = 2;
const KEPT: u8 = 3;

/** What `findMembers` tells. */
@unmanaged
class Finding {
  x: f32;
  y: f32;
  z: f32;
  median: f32;
  /** 1 if the subject is not cut out of its surroundings. */
  runsOn: f32;
  cellsAMedian: f32;
}

function distanceTo(spot: usize, middle: v128): f32 {
  const offset = f32x4.sub(v128.load(spot), middle);
  return sqrt(dot(offset, offset));
}

/** Writes the middle and the median distance from it. Small splats weigh more, so that a sky counts for nothing. */
function findMiddle(spots: usize, count: u32, step: u32, finding: Finding, spare: usize): void {
  const stride = step * SPOT_BYTES;
  const used = (count + step - 1) / step;
  const finest = quantile(spots + offsetof<Spot>('size'), spots + offsetof<Spot>('opacity'), stride, used, 0.1);
  for (let at: usize = 0; at < used * stride; at += stride) {
    const spot = changetype<Spot>(spots + at);
    store<f32>(spare + at, (spot.opacity + 0.01) / (1 + spot.size / (4 * finest)));
  }
  finding.x = quantile(spots, spare, stride, used, 0.5);
  finding.y = quantile(spots + 4, spare, stride, used, 0.5);
  finding.z = quantile(spots + 8, spare, stride, used, 0.5);
  const middle = v128.load(changetype<usize>(finding));
  for (let at: usize = 0; at < used * stride; at += stride) store<f32>(spare + at, distanceTo(spots + at, middle), 4);
  finding.median = max(quantile(spare + 4, spare, stride, used, 0.5), finest);
}

/** 0 for a point beyond the grid, whose outermost cells stay empty. */
function cellOf(point: v128, finding: Finding): u32 {
  const offset = f32x4.sub(point, v128.load(changetype<usize>(finding)));
  const place = f32x4.mul(offset, f32x4.splat(finding.cellsAMedian / finding.median));
  if ((i32x4.bitmask(f32x4.lt(f32x4.abs(place), f32x4.splat(<f32>SIDE / 2 - 1.01))) & 7) !== 7) return 0;
  return <u32>(
    dot(f32x4.add(f32x4.floor(place), f32x4.splat(<f32>SIDE / 2)), f32x4(1, <f32>SIDE, <f32>(SIDE * SIDE), 0))
  );
}

/** Lists the filled cells that hang together with `first`, marks them as dropped, and returns the list's end. */
function flood(first: u32, states: usize, list: usize): usize {
  let end = list + 4;
  store<u32>(list, first);
  store<u8>(states + first, DROPPED);
  for (; list < end; list += 4) {
    const corner = load<u32>(list) - SIDE * SIDE - SIDE - 1;
    for (let row: u32 = 0; row < 9; row++) {
      for (let cell = corner + (row / 3) * SIDE * SIDE + (row % 3) * SIDE, last = cell + 2; cell <= last; cell++) {
        if (load<u8>(states + cell) !== FILLED) continue;
        store<u8>(states + cell, DROPPED);
        store<u32>(end, cell);
        end += 4;
      }
    }
  }
  return end;
}

function isMember(spot: usize, finding: Finding, grid: usize): bool {
  const isCentral = distanceTo(spot, v128.load(changetype<usize>(finding))) <= 1.5 * finding.median;
  return isCentral || load<u8>(grid + cellOf(v128.load(spot), finding)) === KEPT;
}

/**
 * Copies the subject's spots to `members`, and returns how many there are. The middle is judged from one spot in `step`.
 * `grid` is 64³ x 3 bytes and `result` a `Finding`, both zeroed, and `members` has room for all the spots.
 */
export function findMembers(spots: usize, count: u32, step: u32, grid: usize, result: usize, members: usize): u32 {
  const finding = changetype<Finding>(result);
  findMiddle(spots, count, step, finding, members);
  // A larger sample has smaller gaps.
  finding.cellsAMedian = count > 4096 ? 3.5 : 2;
  const middle = v128.load(result);
  const tallies = grid + SIDE * SIDE * SIDE;
  const end = spots + count * SPOT_BYTES;
  let belowSky: f32 = 0;
  for (let spot = spots; spot < end; spot += SPOT_BYTES) {
    const cell = cellOf(v128.load(spot), finding);
    belowSky += <f32>(distanceTo(spot, middle) < SKY * finding.median);
    if (cell === 0) continue;
    store<u8>(grid + cell, FILLED);
    store<u16>(tallies + (cell << 1), min(load<u16>(tallies + (cell << 1)) + 1, 65535));
  }

  for (let spot = spots; spot < end; spot += SPOT_BYTES) {
    const first = cellOf(v128.load(spot), finding);
    if (load<u8>(grid + first) !== FILLED) continue;
    const listEnd = flood(first, grid, members);
    let tally: f32 = 0;
    for (let at = members; at < listEnd; at += 4) tally += <f32>load<u16>(tallies + (load<u32>(at) << 1));
    if (tally < LEAST_SHARE * belowSky) continue;
    for (let at = members; at < listEnd; at += 4) store<u8>(grid + load<u32>(at), KEPT);
  }

  let held: f32 = 0;
  for (let spot = spots; spot < end; spot += SPOT_BYTES) {
    if (!isMember(spot, finding, grid)) continue;
    held++;
    if (distanceTo(spot, middle) > FARTHEST * finding.median) finding.runsOn = 1;
  }
  if (held < (1 - MOST_SCENERY) * belowSky) finding.runsOn = 1;
  const reach = (finding.runsOn ? REACH : FARTHEST) * finding.median;
  let next = members;
  for (let spot = spots; spot < end; spot += SPOT_BYTES) {
    if (!isMember(spot, finding, grid) || distanceTo(spot, middle) > reach) continue;
    for (let at: usize = 0; at < SPOT_BYTES; at += 16) v128.store(next + at, v128.load(spot + at));
    next += SPOT_BYTES;
  }
  return <u32>((next - members) / SPOT_BYTES);
}

/** Writes the least and greatest position, four floats each. */
export function measureSpots(spots: usize, count: u32, box: usize): void {
  v128.store(box, f32x4.splat(Infinity));
  v128.store(box, f32x4.splat(-Infinity), 16);
  for (const end = spots + count * SPOT_BYTES; spots < end; spots += SPOT_BYTES) {
    v128.store(box, f32x4.min(v128.load(box), v128.load(spots)));
    v128.store(box, f32x4.max(v128.load(box, 16), v128.load(spots)), 16);
  }
}
