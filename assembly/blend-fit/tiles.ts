// Lists the splats that touch each tile of a picture, nearest first.

import { BOX_BYTES, Footprint, TILE_BITS } from './records';

const DEPTH_BINS: u32 = 1 << 16;

function isSeen(boxes: usize, index: u32): bool {
  return load<u32>(boxes + index * BOX_BYTES) !== 0;
}

/** The bits of a positive float rise with it. */
function depthBits(footprints: usize, index: u32): u32 {
  return load<u32>(footprints + index * offsetof<Footprint>(), offsetof<Footprint>('depth'));
}

/** Lists the seen splats from back to front, as a capture is trained, and tells how many. `bins` holds 2^16 words. */
export function sortByDepth(footprints: usize, boxes: usize, count: u32, bins: usize, order: usize): u32 {
  let nearest = u32.MAX_VALUE;
  let farthest: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    if (!isSeen(boxes, index)) continue;
    nearest = min(nearest, depthBits(footprints, index));
    farthest = max(farthest, depthBits(footprints, index));
  }
  const shift = max(16 - <i32>clz(farthest - nearest), 0);
  memory.fill(bins, 0, 4 * DEPTH_BINS);
  for (let index: u32 = 0; index < count; index++) {
    if (!isSeen(boxes, index)) continue;
    const bin = bins + 4 * ((farthest - depthBits(footprints, index)) >> shift);
    store<u32>(bin, load<u32>(bin) + 1);
  }
  const seen = countsToStarts(bins, DEPTH_BINS);
  for (let index: u32 = 0; index < count; index++) {
    if (!isSeen(boxes, index)) continue;
    const bin = bins + 4 * ((farthest - depthBits(footprints, index)) >> shift);
    store<u32>(order + 4 * load<u32>(bin), index);
    store<u32>(bin, load<u32>(bin) + 1);
  }
  return seen;
}

function countsToStarts(bins: usize, binCount: u32): u32 {
  let total: u32 = 0;
  for (const end = bins + 4 * binCount; bins < end; bins += 4) {
    const count = load<u32>(bins);
    store<u32>(bins, total);
    total += count;
  }
  return total;
}

/** Copies the boxes of the seen splats of a back-to-front `order` to `queue`, nearest first, each with its number. */
export function queueSeen(boxes: usize, order: usize, count: u32, queue: usize): u32 {
  let next = queue;
  for (let at = order + 4 * count; at > order; ) {
    at -= 4;
    const index = load<u32>(at);
    store<u64>(next, load<u64>(boxes + index * BOX_BYTES));
    store<u32>(next, index, 8);
    next += isSeen(boxes, index) ? 12 : 0;
  }
  return <u32>(next - queue) / 12;
}

/**
 * Files a queue under the tiles of `rowCount` rows from `firstRow`. `ends` gets the end of each tile's list in
 * `lists`. It tells the total, and files nothing if that passes `capacity`.
 */
export function fileUnderTiles(
  queue: usize,
  count: u32,
  columns: u32,
  firstRow: u32,
  rowCount: u32,
  ends: usize,
  lists: usize,
  capacity: u32,
): u32 {
  let total: u32 = 0;
  memory.fill(ends, 0, 4 * columns * rowCount);
  for (let isFiling = 0; isFiling < 2 && total <= capacity; isFiling++) {
    for (let entry = queue, end = queue + 12 * count; entry < end; entry += 12) {
      const left = <u32>load<u16>(entry) >> TILE_BITS;
      const right = (<u32>load<u16>(entry, 2) - 1) >> TILE_BITS;
      const bottom = min((<u32>load<u16>(entry, 6) - 1) >> TILE_BITS, firstRow + rowCount - 1);
      for (let row = max(<u32>load<u16>(entry, 4) >> TILE_BITS, firstRow); row <= bottom; row++) {
        for (let column = left; column <= right; column++) {
          const bin = ends + 4 * ((row - firstRow) * columns + column);
          if (isFiling) store<u32>(lists + 4 * load<u32>(bin), load<u32>(entry, 8));
          store<u32>(bin, load<u32>(bin) + 1);
        }
      }
    }
    if (!isFiling) total = countsToStarts(ends, columns * rowCount);
  }
  return total;
}
