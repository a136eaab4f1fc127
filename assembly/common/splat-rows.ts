/** Where each value lies in a row, in bytes. The host writes it with `columnsOf`. */
@unmanaged
export class Columns {
  stride: u32;
  x: u32;
  y: u32;
  z: u32;
  scale0: u32;
  scale1: u32;
  scale2: u32;
  rotationW: u32;
  rotationX: u32;
  rotationY: u32;
  rotationZ: u32;
  red: u32;
  green: u32;
  blue: u32;
  opacity: u32;
  /** How many offsets of harmonics follow this record. */
  harmonicsCount: u32;
}

/** Anything this large would overflow when squared, so it counts as not finite. */
const LARGEST: f32 = 1e18;

function isTame(row: usize, firstOffset: usize, count: u32): bool {
  let sum: f32 = 0;
  for (let index: u32 = 0; index < count; index++) sum += abs(load<f32>(row + load<u32>(firstOffset + 4 * index)));
  return sum < LARGEST;
}

/** The exact test, for a row with some odd value: infinite opacity, zero size and unused columns are fine. */
function isSound(row: usize, columns: Columns): bool {
  const offsets = changetype<usize>(columns);
  const scale = max(
    max(load<f32>(row + columns.scale0), load<f32>(row + columns.scale1)),
    load<f32>(row + columns.scale2),
  );
  return (
    scale < LARGEST &&
    !Number.isNaN(load<f32>(row + columns.opacity)) &&
    isTame(row, offsets + offsetof<Columns>('x'), 3) &&
    isTame(row, offsets + offsetof<Columns>('rotationW'), 7) &&
    isTame(row, offsets + offsetof<Columns>(), columns.harmonicsCount)
  );
}

/**
 * Lists in `kept` the address of each sound row whose opacity is at least `minLogit`, and returns how
 * many. `survey` holds the least and greatest position of all sound rows (4 floats each), then the
 * number of broken rows.
 */
export function selectRows(rows: usize, count: u32, layout: usize, minLogit: f32, kept: usize, survey: usize): u32 {
  const columns = changetype<Columns>(layout);
  const stride = <usize>columns.stride;
  const x = columns.x;
  const y = columns.y;
  const z = columns.z;
  const opacity = columns.opacity;
  let least = v128.load(survey);
  let greatest = v128.load(survey, 16);
  let next = kept;
  for (let row = rows, end = rows + count * stride; row < end; row += stride) {
    // Loads overlap at the row's end, which does no harm to a test for size.
    const tail = row + stride - 32;
    let even = f32x4.abs(v128.load(tail));
    let odd = f32x4.abs(v128.load(tail, 16));
    for (let at = row; at < tail; at += 32) {
      odd = f32x4.add(odd, f32x4.abs(v128.load(at, 16)));
      even = f32x4.add(even, f32x4.abs(v128.load(at)));
    }
    if (!i32x4.all_true(f32x4.lt(f32x4.add(even, odd), f32x4.splat(LARGEST / 4))) && !isSound(row, columns)) {
      store<u32>(survey, load<u32>(survey, 32) + 1, 32);
      continue;
    }
    const position = v128.load32_lane(row + z, v128.load32_lane(row + y, v128.load32_zero(row + x), 1), 2);
    least = f32x4.min(least, position);
    greatest = f32x4.max(greatest, position);
    store<u32>(next, row);
    next += (<usize>(load<f32>(row + opacity) >= minLogit)) << 2;
  }
  v128.store(survey, least);
  v128.store(survey, greatest, 16);
  return <u32>((next - kept) >> 2);
}
