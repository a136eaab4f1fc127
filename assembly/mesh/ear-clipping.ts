import { areaNormal, vectorAt } from './vectors';
import { setWord, wordAt } from './words';

/** A polygon's corner, flattened, in a ring of those that are left. */
@unmanaged
class Corner {
  x!: f32;
  y!: f32;
  vertex!: u32;
  previous!: Corner;
  next!: Corner;
}
const CORNER_BYTES: u32 = 20;

let workLeft: i64 = 0;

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

/** Only a corner that does not turn left can lie inside an ear, so `dents` lists those. */
function isEar(tip: Corner, dents: usize, dentCount: u32): bool {
  const before = tip.previous;
  const after = tip.next;
  // The two sides of a bridge to a hole meet in a spike or a doubled corner, which has no area to lose.
  if (coincide(before, tip) || coincide(tip, after) || coincide(before, after)) return true;
  if (!(turn(before, tip, after) > 0)) return false;
  for (let index: u32 = 0; index < dentCount; index++) {
    const dent = changetype<Corner>(wordAt(dents, index));
    workLeft--;
    if (turn(before, tip, dent) < 0 || turn(tip, after, dent) < 0 || turn(after, before, dent) < 0) continue;
    const remains = dent.next.previous === dent;
    if (remains && !coincide(dent, before) && !coincide(dent, tip) && !coincide(dent, after)) return false;
  }
  return true;
}

/** Writes `size` - 2 triangles that cover a polygon, concave or not. `scratch` holds 24 bytes a corner. */
export function clipEars(
  points: usize,
  polygonPoints: usize,
  vertices: usize,
  size: u32,
  target: usize,
  scratch: usize,
): void {
  flatten(points, polygonPoints, vertices, size, scratch);
  const dents = scratch + size * CORNER_BYTES;
  let dentCount: u32 = 0;
  for (let index: u32 = 0; index < size; index++) {
    const corner = cornerAt(scratch, index);
    if (!(turn(corner.previous, corner, corner.next) > 0)) setWord(dents, dentCount++, changetype<u32>(corner));
  }

  let tip = cornerAt(scratch, 1);
  // A polygon that crosses itself, or has no area, runs out of ears. The rest is then cut as it comes.
  let hopeless = false;
  for (let left = size; left >= 3 && workLeft >= 0; left--, target += 12) {
    for (let tried: u32 = 1; !hopeless && workLeft-- >= 0 && !isEar(tip, dents, dentCount); tried++) {
      tip = tip.next;
      hopeless = tried === left;
    }
    setWord(target, 0, tip.previous.vertex);
    setWord(target, 1, tip.vertex);
    setWord(target, 2, tip.next.vertex);
    tip.previous.next = tip.next;
    tip.next.previous = tip.previous;
    // Skipping a corner gives fatter triangles than a fan does.
    tip = tip.next.next;
  }
}
