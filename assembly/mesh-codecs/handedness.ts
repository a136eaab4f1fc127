/**
 * Mirrors vectors in X, in place: x, y, z, or tangents of four floats, whose sign turns too. Only sign
 * bits change, so mirroring twice restores every bit. Needs 48 spare bytes after the vectors.
 */
export function mirrorVectors(vectors: usize, floats: usize, width: usize): void {
  const SIGN = i32.MIN_VALUE;
  const first = i32x4(SIGN, 0, 0, SIGN);
  const second = width === 4 ? first : i32x4(0, 0, SIGN, 0);
  const third = width === 4 ? first : i32x4(0, SIGN, 0, 0);
  for (let at = vectors, end = vectors + floats * 4; at < end; at += 48) {
    v128.store(at, v128.xor(v128.load(at), first));
    v128.store(at, v128.xor(v128.load(at, 16), second), 16);
    v128.store(at, v128.xor(v128.load(at, 32), third), 32);
  }
}

/** Writes each triangle (a, b, c) as (c, b, a). Needs 4 spare bytes after `reversed`. */
export function reverseWinding(indices: usize, reversed: usize, count: usize): void {
  for (let at: usize = 0; at < count * 4; at += 12) {
    const triangle = v128.load(indices + at);
    v128.store(reversed + at, v128.shuffle<u32>(triangle, triangle, 2, 1, 0, 3));
  }
}
