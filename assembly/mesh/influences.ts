import { advanceWord, setWord, wordAt } from './words';

/** No weight is meant to be larger, and sums of these stay finite. */
const MAX_WEIGHT = 1e6;

function counts(points: usize, strengths: usize, entry: u32, pointCount: u32): bool {
  return wordAt(points, entry) < pointCount && load<f64>(strengths + (entry << 3)) > 0;
}

/**
 * Turns weights listed by joint (joint j's end at `jointEnds[j]`) into weights listed by point. Those that
 * are not positive, or name no point, are dropped. `offsets` is zeroed, with `pointCount` + 2 words.
 */
export function weightsByPoint(
  points: usize,
  strengths: usize,
  jointEnds: usize,
  entryCount: u32,
  pointCount: u32,
  offsets: usize,
  joints: usize,
  weights: usize,
): void {
  // Counts go two places up, so that filling moves each start into its final place.
  for (let entry: u32 = 0; entry < entryCount; entry++) {
    if (counts(points, strengths, entry, pointCount)) advanceWord(offsets, wordAt(points, entry) + 2, 1);
  }
  for (let point: u32 = 1; point <= pointCount; point++) advanceWord(offsets, point + 1, wordAt(offsets, point));
  for (let entry: u32 = 0, joint: u32 = 0; entry < entryCount; entry++) {
    while (entry >= wordAt(jointEnds, joint)) joint++;
    if (!counts(points, strengths, entry, pointCount)) continue;
    const place = advanceWord(offsets, wordAt(points, entry) + 1, 1);
    setWord(joints, place, joint);
    store<f32>(weights + (place << 2), <f32>min(load<f64>(strengths + (entry << 3)), MAX_WEIGHT));
  }
}

/** The offsets of the lists numbered in `sources`, laid end to end. Returns their total length. */
export function selectOffsets(offsets: usize, sources: usize, count: u32, selected: usize): f64 {
  let total: u64 = 0;
  setWord(selected, 0, 0);
  for (let index: u32 = 0; index < count; index++) {
    total += wordAt(offsets, wordAt(sources, index) + 1) - wordAt(offsets, wordAt(sources, index));
    setWord(selected, index + 1, <u32>total);
  }
  return <f64>total;
}

/** Copies the words of the lists numbered in `sources`, end to end. */
export function selectLists(offsets: usize, words: usize, sources: usize, count: u32, target: usize): void {
  for (let index: u32 = 0; index < count; index++) {
    const end = wordAt(offsets, wordAt(sources, index) + 1);
    for (let entry = wordAt(offsets, wordAt(sources, index)); entry < end; entry++, target += 4) {
      store<u32>(target, wordAt(words, entry));
    }
  }
}
