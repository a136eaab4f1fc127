// A run along a curve has a looser box than a cut through space gives, and a chunk's box sets its precision.

export const CHUNK: u32 = 256;
/** Runs of this many rows are cut into chunks. */
const REGION: u32 = 32 * CHUNK;

function swap(first: usize, second: usize): void {
  const point = v128.load(first);
  v128.store(first, v128.load(second));
  v128.store(second, point);
}

/** Moves the points that are lowest along an axis to before `middle`, by Hoare's selection. */
function selectLowest(first: usize, last: usize, middle: usize, axis: usize): void {
  while (first < last) {
    const pivot = load<f32>(middle + axis);
    let low = first;
    let high = last;
    while (low <= high) {
      while (load<f32>(low + axis) < pivot) low += 16;
      while (load<f32>(high + axis) > pivot) high -= 16;
      if (low > high) break;
      swap(low, high);
      low += 16;
      high -= 16;
    }
    if (high < middle) first = low;
    if (middle < low) last = high;
  }
}

function cut(points: usize, count: u32): void {
  if (count <= CHUNK) return;
  const end = points + (count << 4);
  let least = v128.load(points);
  let most = least;
  for (let at = points; at < end; at += 16) {
    least = f32x4.pmin(least, v128.load(at));
    most = f32x4.pmax(most, v128.load(at));
  }
  // y has half as many steps as x and z.
  const x = f32x4.extract_lane(f32x4.sub(most, least), 0);
  const y = f32x4.extract_lane(f32x4.sub(most, least), 1) * 2;
  const z = f32x4.extract_lane(f32x4.sub(most, least), 2);
  const half = CHUNK * ((count + CHUNK - 1) / (2 * CHUNK));
  selectLowest(points, end - 16, points + (half << 4), x >= max(y, z) ? 0 : y >= z ? 4 : 8);
  cut(points, half);
  cut(points + (half << 4), count - half);
}

/** Reorders row numbers that follow a curve, so that each 256 have a tight box. `spare` takes 128 kB. */
export function orderChunks(rows: usize, stride: usize, order: usize, count: u32, spare: usize): void {
  for (let first: u32 = 0; first < count; first += REGION, order += REGION << 2) {
    const bytes = min(REGION, count - first) << 2;
    for (let at: usize = 0; at < bytes; at += 4) {
      const number = load<u32>(order + at);
      // As a float, a bare number would be denormal, and slow to compare.
      v128.store(spare + (at << 2), i32x4.replace_lane(v128.load(rows + number * stride), 3, number | 0x40000000));
    }
    cut(spare, bytes >> 2);
    for (let at: usize = 0; at < bytes; at += 4) store<u32>(order + at, load<u32>(spare + (at << 2), 12) & 0x3fffffff);
  }
}
