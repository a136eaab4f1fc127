/**
 * Copies the listed rows into another layout. A move is two words, from and to, and carries 16 bytes:
 * what it carries too far, a later move or row overwrites. A move from -1 writes zeros.
 */
export function rearrangeRows(
  addresses: usize,
  count: u32,
  moves: usize,
  moveCount: u32,
  target: usize,
  stride: usize,
): void {
  const movesEnd = moves + (moveCount << 3);
  for (const end = addresses + (count << 2); addresses < end; addresses += 4, target += stride) {
    const row = <usize>load<u32>(addresses);
    for (let move = moves; move < movesEnd; move += 8) {
      const from = load<i32>(move);
      v128.store(target + load<u32>(move, 4), from < 0 ? i32x4.splat(0) : v128.load(row + from));
    }
  }
}

/** Moves a row down to close a gap. It is at least 16 bytes long, and the two do not overlap. */
export function moveRow(target: usize, row: usize, stride: usize): void {
  if (target === row) return;
  for (let at: usize = 0; at < stride - 16; at += 16) v128.store(target + at, v128.load(row + at));
  v128.store(target + stride - 16, v128.load(row + stride - 16));
}
