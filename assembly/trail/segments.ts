/**
 * Writes seven vertices, each a position and a normal, for each of `count` segments. A segment is a u32: twice the
 * index of its newer point, plus 1 if it starts a stroke and so has no older one.
 */
export function buildVertices(points: usize, segments: usize, count: usize, target: usize): void {
  const xyz = i32x4(-1, -1, -1, 0);
  for (const end = segments + count * 4; segments < end; segments += 4, target += 168) {
    const segment = load<u32>(segments);
    const point = points + <usize>(segment >> 1) * 12;
    const newer = v128.and(v128.load(point), xyz);
    const older = v128.load(point - <usize>(~segment & 1) * 12);
    // Each store runs four bytes into the next vector, which then overwrites them.
    v128.store(target, newer);
    v128.store(target, older, 12);
    v128.store(target, newer, 24);
    v128.store(target, older, 36);
    v128.store(target, older, 48);
    v128.store(target, newer, 60);
    v128.store(target, older, 72);
    v128.store(target, newer, 84);
    // The disc's normals are zero: the fourth lane of `newer`, and eight bytes more.
    for (let corner: usize = 96; corner < 168; corner += 24) {
      v128.store(target + corner, newer);
      store<u64>(target + corner, 0, 16);
    }
  }
}

/** Writes the nine indices of each of `count` segments, from segment number `first` on. */
export function buildIndices32(first: u32, count: u32, target: usize): void {
  for (let base = first * 7, end = (first + count) * 7; base < end; base += 7, target += 36) {
    const bases = i32x4.splat(base);
    v128.store(target, i32x4.add(bases, i32x4(0, 1, 2, 0)));
    v128.store(target, i32x4.add(bases, i32x4(2, 3, 6, 5)), 16);
    store<u32>(target, base + 4, 32);
  }
}

export function buildIndices16(first: u32, count: u32, target: usize): void {
  for (let base = first * 7, end = (first + count) * 7; base < end; base += 7, target += 18) {
    v128.store(target, i16x8.add(i16x8.splat(<i16>base), i16x8(0, 1, 2, 0, 2, 3, 6, 5)));
    store<u16>(target, <u16>(base + 4), 16);
  }
}
