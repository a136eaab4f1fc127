import { POSITION, store3 } from '../common/rows';

/**
 * Moves `count` splats, of which the first is number `first`, from their bucket's centre to their place.
 * `ends` holds the number of the splat after each bucket's last. Returns the bucket to go on from.
 */
export function addBucketCentres(
  rows: usize,
  stride: usize,
  first: u32,
  count: u32,
  bucket: u32,
  ends: usize,
  centres: usize,
): u32 {
  for (let index = first; index < first + count; index++, rows += stride) {
    while (index >= load<u32>(ends + (bucket << 2))) bucket++;
    store3(rows + POSITION, f32x4.add(v128.load(rows, POSITION), v128.load(centres + bucket * 12)));
  }
  return bucket;
}
