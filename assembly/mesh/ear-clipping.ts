import { areaNormal, vectorAt } from '../common/vectors';
import { setWord, wordAt } from './words';

/** A polygon's corner, flattened, in a ring of those that are left. */
@unmanaged
class Corner {
  x!: f32;
  y!: f32;
  vertex!: u32;
  previous!: Corner;
  next!: Corner;
  /** Its latest place in the queue of corners to try. */
  queued!: usize;
  /** The address of the next dent in its cell, or 0. */
  nextDent!: usize;
}
const CORNER_BYTES: u32 = 28;

let workLeft: i64 = 0;

// Only a dent, a corner that does not turn left, can lie inside an ear. A square grid of lists finds those near.
let cells: usize = 0;
let gridSide: u32 = 0;
let gridOrigin = f32x4.splat(0);
let gridScale = f32x4.splat(0);

export function resetEarWork(steps: i64): void {
  workLeft = steps;
}

/** Negative once the steps are used up, and the triangles are incomplete. */
export function earWork(): i64 {
  return workLeft;
}

function cornerAt(ring: usize, index: u32): Corner {
  return changetype<Corner>(ring + index * CORNER_BYTES);
}

/** Positive for a left turn. */
function turn(from: Corner, by: Corner, to: Corner): f64 {
  return (<f64>by.x - from.x) * (<f64>to.y - from.y) - (<f64>by.y - from.y) * (<f64>to.x - from.x);
}

function coincide(first: Corner, second: Corner): bool {
  return first.x === second.x && first.y === second.y;
}

/** Drops the axis that the polygon faces most, so that it runs counter-clockwise in the other two. */
function flatten(points: usize, polygonPoints: usize, vertices: usize, size: u32, ring: usize): void {
  const origin = vectorAt(points, wordAt(polygonPoints, 0));
  let normal = f32x4.splat(0);
  for (let index: u32 = 2; index < size; index++) {
    const before = vectorAt(points, wordAt(polygonPoints, index - 1));
    normal = f32x4.add(normal, areaNormal(origin, before, vectorAt(points, wordAt(polygonPoints, index))));
  }
  let facing = f32x4.extract_lane(normal, 0);
  let axis: u32 = 0;
  if (abs(f32x4.extract_lane(normal, 1)) > abs(facing)) {
    facing = f32x4.extract_lane(normal, 1);
    axis = 1;
  }
  if (abs(f32x4.extract_lane(normal, 2)) > abs(facing)) {
    facing = f32x4.extract_lane(normal, 2);
    axis = 2;
  }
  for (let index: u32 = 0; index < size; index++) {
    const point = points + wordAt(polygonPoints, index) * 12;
    const corner = cornerAt(ring, index);
    corner.x = load<f32>(point + (((axis + 1) % 3) << 2));
    corner.y = load<f32>(point + (((axis + 2) % 3) << 2)) * (facing < 0 ? -1 : 1);
    corner.vertex = wordAt(vertices, index);
    corner.previous = cornerAt(ring, (index + size - 1) % size);
    corner.next = cornerAt(ring, (index + 1) % size);
  }
}

function isDent(corner: Corner): bool {
  return !(turn(corner.previous, corner, corner.next) > 0);
}

function placeOf(corner: Corner): v128 {
  return v128.load64_zero(changetype<usize>(corner));
}

/** The column and the row of a place, in the first two lanes. */
function cellOf(place: v128): v128 {
  return i32x4.min_u(
    i32x4.trunc_sat_f32x4_u(f32x4.mul(f32x4.sub(place, gridOrigin), gridScale)),
    i32x4.splat(gridSide - 1),
  );
}

function listDents(ring: usize, size: u32): void {
  let high = placeOf(cornerAt(ring, 0));
  let dentCount: u32 = 0;
  gridOrigin = high;
  for (let index: u32 = 0; index < size; index++) {
    gridOrigin = f32x4.min(gridOrigin, placeOf(cornerAt(ring, index)));
    high = f32x4.max(high, placeOf(cornerAt(ring, index)));
    if (isDent(cornerAt(ring, index))) dentCount++;
  }
  gridSide = max<u32>(<u32>sqrt<f32>(<f32>dentCount * 0.5), 1);
  gridScale = f32x4.div(f32x4.splat(<f32>gridSide), f32x4.sub(high, gridOrigin));
  memory.fill(cells, 0, (gridSide * gridSide) << 2);
  for (let index: u32 = 0; index < size; index++) {
    const corner = cornerAt(ring, index);
    if (!isDent(corner)) continue;
    const place = cellOf(placeOf(corner));
    const cell = i32x4.extract_lane(place, 1) * gridSide + i32x4.extract_lane(place, 0);
    corner.nextDent = wordAt(cells, cell);
    setWord(cells, cell, changetype<u32>(corner));
  }
}

/** Whether a dent of this cell lies in the triangle at `tip`. Those that are dents no longer are unlisted. */
function cellBlocks(cell: usize, tip: Corner): bool {
  const before = tip.previous;
  const after = tip.next;
  for (let link = cell; load<usize>(link) !== 0; workLeft--) {
    const dent = changetype<Corner>(load<usize>(link));
    if (dent.next.previous !== dent || !isDent(dent)) {
      store<usize>(link, dent.nextDent);
      continue;
    }
    link = changetype<usize>(dent) + offsetof<Corner>('nextDent');
    if (turn(before, tip, dent) < 0 || turn(tip, after, dent) < 0 || turn(after, before, dent) < 0) continue;
    if (!coincide(dent, before) && !coincide(dent, tip) && !coincide(dent, after)) return true;
  }
  return false;
}

function isEar(tip: Corner): bool {
  const before = tip.previous;
  const after = tip.next;
  // The two sides of a bridge to a hole meet in a spike or a doubled corner, which has no area to lose.
  if (coincide(before, tip) || coincide(tip, after) || coincide(before, after)) return true;
  if (isDent(tip)) return false;
  const low = cellOf(f32x4.min(placeOf(tip), f32x4.min(placeOf(before), placeOf(after))));
  const high = cellOf(f32x4.max(placeOf(tip), f32x4.max(placeOf(before), placeOf(after))));
  for (let row = i32x4.extract_lane(low, 1); row <= i32x4.extract_lane(high, 1); row++) {
    for (let column = i32x4.extract_lane(low, 0); column <= i32x4.extract_lane(high, 0); column++, workLeft--) {
      if (cellBlocks(cells + ((row * gridSide + column) << 2), tip)) return false;
    }
  }
  return true;
}

/** Returns the queue's new end. */
function enqueue(corner: Corner, end: usize): usize {
  store<usize>(end, changetype<usize>(corner));
  corner.queued = end;
  return end + 4;
}

/** Writes `size` - 2 triangles that cover a polygon, concave or not. `scratch` holds 44 bytes a corner. */
export function clipEars(
  points: usize,
  polygonPoints: usize,
  vertices: usize,
  size: u32,
  target: usize,
  scratch: usize,
): void {
  flatten(points, polygonPoints, vertices, size, scratch);
  cells = scratch + size * CORNER_BYTES;
  listDents(scratch, size);
  const queue = cells + size * 4;
  let survivor = cornerAt(scratch, 1);
  // A polygon that crosses itself, or has no area, runs out of ears. The rest is then cut as it comes.
  let hopeless = false;
  for (let left = size; left >= 3 && workLeft >= 0; ) {
    let end = queue;
    for (let index: u32 = 0; index < left; index++, survivor = survivor.next) end = enqueue(survivor, end);
    workLeft -= left;
    const leftBefore = left;
    for (let place = queue; place < end && left >= 3 && workLeft >= 0; place += 4) {
      const tip = changetype<Corner>(load<usize>(place));
      if (tip.queued !== place || !(hopeless || isEar(tip))) continue;
      setWord(target, 0, tip.previous.vertex);
      setWord(target, 1, tip.vertex);
      setWord(target, 2, tip.next.vertex);
      target += 12;
      left--;
      tip.previous.next = tip.next;
      tip.next.previous = tip.previous;
      survivor = tip.next;
      // Only the neighbours have changed. Trying them last gives fatter triangles than a fan does.
      end = enqueue(tip.next, enqueue(tip.previous, end));
    }
    hopeless = left === leftBefore;
  }
}
