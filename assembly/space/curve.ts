// Orders points along a Hilbert curve, on which neighbours in the order are neighbours in space.

/** Points that share a cell are ordered again, in their own box, if there are more than this. */
const CROWD: u32 = 8;
const DIGIT_BITS: u32 = 10;
const NO_TURN = memory.data<f32>([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0], 16);
const TALLY = memory.data(4 << DIGIT_BITS, 16);

/** Puts two zero bits after each of a lane's ten low bits. */
function spreadBits(bits: v128): v128 {
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 16)), i32x4.splat(0x030000ff));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 8)), i32x4.splat(0x0300f00f));
  bits = v128.and(v128.or(bits, i32x4.shl(bits, 4)), i32x4.splat(0x030c30c3));
  return v128.and(v128.or(bits, i32x4.shl(bits, 2)), i32x4.splat(0x09249249));
}

/** How far along the curve four cells of a grid are, by Skilling's method ("Programming the Hilbert curve", 2004). */
function curveKeys(x: v128, y: v128, z: v128, levels: u32): v128 {
  for (let level = levels - 1; level > 0; level--) {
    const bit = i32x4.splat(1 << level);
    const below = i32x4.splat((1 << level) - 1);
    x = v128.xor(x, v128.and(below, i32x4.eq(v128.and(x, bit), bit)));
    const flipsForY = v128.and(below, i32x4.eq(v128.and(y, bit), bit));
    const swapsWithY = v128.and(v128.xor(x, y), v128.xor(below, flipsForY));
    x = v128.xor(x, v128.or(flipsForY, swapsWithY));
    y = v128.xor(y, swapsWithY);
    const flipsForZ = v128.and(below, i32x4.eq(v128.and(z, bit), bit));
    const swapsWithZ = v128.and(v128.xor(x, z), v128.xor(below, flipsForZ));
    x = v128.xor(x, v128.or(flipsForZ, swapsWithZ));
    z = v128.xor(z, swapsWithZ);
  }
  let keys = v128.or(v128.or(i32x4.shl(spreadBits(x), 2), i32x4.shl(spreadBits(y), 1)), spreadBits(z));
  for (let shift = 1; shift < 32; shift <<= 1) keys = v128.xor(keys, i32x4.shr_u(keys, shift));
  return keys;
}

/** Sorts pairs of words (a number, then its key) by key. It takes `passes` digits, and returns where they end up. */
export function sortPairs(pairs: usize, count: u32, spare: usize, passes: u32, digitBits: u32): usize {
  const mask: u32 = (1 << digitBits) - 1;
  for (let shift: u32 = 0; shift < passes * digitBits; shift += digitBits) {
    const end = pairs + (count << 3);
    memory.fill(TALLY, 0, 4 << digitBits);
    for (let at = pairs; at < end; at += 8) {
      const slot = TALLY + (((load<u32>(at, 4) >> shift) & mask) << 2);
      store<u32>(slot, load<u32>(slot) + 8);
    }
    for (let slot = TALLY, next = <u32>spare; slot < TALLY + (4 << digitBits); slot += 4) {
      const bytes = load<u32>(slot);
      store<u32>(slot, next);
      next += bytes;
    }
    for (let at = pairs; at < end; at += 8) {
      const slot = TALLY + (((load<u32>(at, 4) >> shift) & mask) << 2);
      store<u64>(load<u32>(slot), load<u64>(at));
      store<u32>(slot, load<u32>(slot) + 8);
    }
    const sorted = spare;
    spare = pairs;
    pairs = sorted;
  }
  return pairs;
}

/** `turn` is a matrix of three columns, with four floats each. */
function pointAt(point: usize, turn: usize): v128 {
  const fromX = f32x4.mul(v128.load32_splat(point), v128.load(turn));
  const fromY = f32x4.mul(v128.load32_splat(point, 4), v128.load(turn, 16));
  return f32x4.add(f32x4.add(fromX, fromY), f32x4.mul(v128.load32_splat(point, 8), v128.load(turn, 32)));
}

/** Gives each pair the key of its point's cell. False if the points are all in one place. */
function writeKeys(points: usize, stride: usize, turn: usize, pairs: usize, count: u32, levels: u32): bool {
  const last = pairs + ((count - 1) << 3);
  let least = f32x4.splat(Infinity);
  let most = f32x4.splat(-Infinity);
  for (let at = pairs; at <= last; at += 8) {
    const point = pointAt(points + load<u32>(at) * stride, turn);
    least = f32x4.pmin(least, point);
    most = f32x4.pmax(most, point);
  }
  const sides = f32x4.sub(most, least);
  const side = max(max(f32x4.extract_lane(sides, 0), f32x4.extract_lane(sides, 1)), f32x4.extract_lane(sides, 2));
  if (!(side > 1e-30 && side < Infinity)) return false;
  const gain = f32x4.splat((<f32>(1 << levels) - 0.01) / side);
  for (let first = pairs; first <= last; first += 32) {
    const second = min(first + 8, last);
    const third = min(first + 16, last);
    const fourth = min(first + 24, last);
    const a = f32x4.sub(pointAt(points + load<u32>(first) * stride, turn), least);
    const b = f32x4.sub(pointAt(points + load<u32>(second) * stride, turn), least);
    const c = f32x4.sub(pointAt(points + load<u32>(third) * stride, turn), least);
    const d = f32x4.sub(pointAt(points + load<u32>(fourth) * stride, turn), least);
    const low = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const high = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const depths = v128.shuffle<f32>(
      v128.shuffle<f32>(a, b, 2, 6, 2, 6),
      v128.shuffle<f32>(c, d, 2, 6, 2, 6),
      0,
      1,
      4,
      5,
    );
    const keys = curveKeys(
      i32x4.trunc_sat_f32x4_s(f32x4.mul(v128.shuffle<f32>(low, high, 0, 1, 4, 5), gain)),
      i32x4.trunc_sat_f32x4_s(f32x4.mul(v128.shuffle<f32>(low, high, 2, 3, 6, 7), gain)),
      i32x4.trunc_sat_f32x4_s(f32x4.mul(depths, gain)),
      levels,
    );
    v128.store32_lane(first + 4, keys, 0);
    v128.store32_lane(second + 4, keys, 1);
    v128.store32_lane(third + 4, keys, 2);
    v128.store32_lane(fourth + 4, keys, 3);
  }
  return true;
}

/** Puts pairs, each of which starts with the number of a point, in the curve's order. `spare` is as long as they. */
export function orderPairs(points: usize, stride: usize, turn: usize, pairs: usize, count: u32, spare: usize): void {
  const isLarge = count > 512;
  if (count < 2 || !writeKeys(points, stride, turn, pairs, count, isLarge ? 10 : 4)) return;
  const sorted = sortPairs(pairs, count, spare, isLarge ? 3 : 2, isLarge ? DIGIT_BITS : 6);
  if (sorted !== pairs) memory.copy(pairs, sorted, count << 3);
  // A far floater leaves the rest of a capture in a few cells.
  for (let start = pairs, end = pairs + (count << 3); start < end; ) {
    let next = start + 8;
    while (next < end && load<u32>(next, 4) === load<u32>(start, 4)) next += 8;
    const crowd = <u32>((next - start) >> 3);
    if (crowd > CROWD && crowd < count) orderPairs(points, stride, turn, start, crowd, spare);
    start = next;
  }
}

/** Writes the numbers of `count` points in the curve's order at `order`, which has room for four words a point. */
export function orderPoints(points: usize, stride: usize, count: u32, order: usize): void {
  for (let index: u32 = 0; index < count; index++) store<u32>(order + (index << 3), index);
  orderPairs(points, stride, NO_TURN, order, count, order + (count << 3));
  for (let index: u32 = 0; index < count; index++) store<u32>(order + (index << 2), load<u32>(order + (index << 3)));
}
