export function highestIndex(indices: usize, count: usize): u32 {
  let lanes = i32x4.splat(0);
  let at: usize = 0;
  for (; at + 16 <= count; at += 16) {
    const list = indices + at * 4;
    const back = i32x4.max_u(v128.load(list, 48), v128.load(list, 32));
    lanes = i32x4.max_u(lanes, i32x4.max_u(back, i32x4.max_u(v128.load(list, 16), v128.load(list))));
  }
  lanes = i32x4.max_u(lanes, v128.shuffle<u32>(lanes, lanes, 2, 3, 0, 1));
  let highest = max<u32>(i32x4.extract_lane(lanes, 0), i32x4.extract_lane(lanes, 1));
  for (; at < count; at++) highest = max(highest, load<u32>(indices + at * 4));
  return highest;
}

/**
 * Sorts triangles by their keys, keeping their order otherwise. `table` starts as zeros, one for each key,
 * and ends as each key's number of indices. `cursors` is scratch space of the same size.
 */
export function groupTriangles(
  indices: usize,
  keys: usize,
  triangles: usize,
  grouped: usize,
  table: usize,
  cursors: usize,
  keyCount: usize,
): void {
  for (let triangle: usize = 0; triangle < triangles; triangle++) {
    const entry = table + load<u32>(keys + triangle * 4) * 4;
    store<u32>(entry, load<u32>(entry) + 3);
  }
  for (let key: usize = 0; key < keyCount; key++) {
    store<usize>(cursors + key * 4, grouped);
    grouped += load<u32>(table + key * 4) * 4;
  }
  for (let triangle: usize = 0; triangle < triangles; triangle++) {
    const cursor = cursors + load<u32>(keys + triangle * 4) * 4;
    const target = load<usize>(cursor);
    store<u64>(target, load<u64>(indices + triangle * 12));
    store<u32>(target, load<u32>(indices + triangle * 12, 8), 8);
    store<usize>(cursor, target + 12);
  }
}

/**
 * Renumbers `indices` in place, in order of first use and starting from `first`, and returns the next free
 * number. `sources[n]` becomes the old number of vertex n. `numbers` starts as a zero for each old vertex,
 * and serves further calls as long as `first` is the last call's result.
 */
export function compactVertices(indices: usize, count: usize, numbers: usize, sources: usize, first: u32): u32 {
  let next = first;
  for (let end = indices + count * 4; indices < end; indices += 4) {
    const vertex = load<u32>(indices);
    let numberPlusOne = load<u32>(numbers + vertex * 4);
    if (numberPlusOne <= first) {
      store<u32>(sources + next * 4, vertex);
      numberPlusOne = ++next;
      store<u32>(numbers + vertex * 4, numberPlusOne);
    }
    store<u32>(indices, numberPlusOne - 1);
  }
  return next;
}

/** Copies the rows that `sources` lists. Needs 16 spare bytes after `gathered`. */
export function gatherRows(rows: usize, sources: usize, count: usize, rowBytes: usize, gathered: usize): void {
  for (let end = sources + count * 4; sources < end; sources += 4, gathered += rowBytes) {
    const row = rows + load<u32>(sources) * rowBytes;
    for (let at: usize = 0; at < rowBytes; at += 16) v128.store(gathered + at, v128.load(row + at));
  }
}
