// A tree of boxes over points in the curve's order. Each node holds the boxes of four below it, a lane each.

/** The least x, y and z of four boxes, then the greatest. The lowest level's boxes are the points. */
const NODE_BYTES: usize = 96;
/** A tree starts with the offset of each level, the lowest first. */
const HEAD_BYTES: usize = 80;
const TOP_LEVEL: usize = 76;

/** An empty lane is further away than anything. */
function clearNodes(start: usize, end: usize): void {
  for (let at = start; at < end; at += 16) {
    v128.store(at, f32x4.splat((at - start) % NODE_BYTES < 48 ? Infinity : -Infinity));
  }
}

/** `tree` needs 32 bytes a point, and 2 kB more. */
export function buildTree(points: usize, stride: usize, order: usize, count: u32, tree: usize): void {
  let below: usize = 0;
  let nodes = tree + HEAD_BYTES;
  for (let level: u32 = 0; ; level++) {
    const nodeCount = max<u32>(1, (count + 3) >> 2);
    const end = nodes + nodeCount * NODE_BYTES;
    clearNodes(end - NODE_BYTES, end);
    for (let index: u32 = 0; index < count; index++) {
      const lane = nodes + (index >> 2) * NODE_BYTES + ((index & 3) << 2);
      for (let axis: usize = 0; axis < 3; axis++) {
        let least: f32 = Infinity;
        let most: f32 = -Infinity;
        if (level === 0) least = most = load<f32>(points + load<u32>(order + (index << 2)) * stride + (axis << 2));
        for (let child: usize = 0; level > 0 && child < 16; child += 4) {
          least = min(least, load<f32>(below + index * NODE_BYTES + (axis << 4) + child));
          most = max(most, load<f32>(below + index * NODE_BYTES + (axis << 4) + child, 48));
        }
        store<f32>(lane + (axis << 4), least);
        store<f32>(lane + (axis << 4), most, 48);
      }
    }
    store<u32>(tree + (level << 2), nodes - tree);
    store<u32>(tree, level, TOP_LEVEL);
    if (nodeCount === 1) return;
    below = nodes;
    nodes = end;
    count = nodeCount;
  }
}

/** The search under way: its results so far, nearest first. */
let found: usize = 0;
let squares: usize = 0;
let lastAt: usize = 0;

function gapAlong(node: usize, coordinate: v128): v128 {
  const outside = f32x4.pmax(f32x4.sub(v128.load(node), coordinate), f32x4.sub(coordinate, v128.load(node, 48)));
  const gap = f32x4.pmax(outside, f32x4.splat(0));
  return f32x4.mul(gap, gap);
}

function insert(place: u32, square: f32): void {
  let at = lastAt;
  for (; at > 0 && load<f32>(squares + at - 4) > square; at -= 4) {
    store<f32>(squares + at, load<f32>(squares + at - 4));
    store<u32>(found + at, load<u32>(found + at - 4));
  }
  store<f32>(squares + at, square);
  store<u32>(found + at, place);
}

function search(tree: usize, level: u32, index: u32, x: v128, y: v128, z: v128): void {
  const node = tree + load<u32>(tree + (level << 2)) + index * NODE_BYTES;
  let gaps = f32x4.add(f32x4.add(gapAlong(node, x), gapAlong(node + 16, y)), gapAlong(node + 32, z));
  while (true) {
    const pairs = f32x4.pmin(gaps, v128.shuffle<f32>(gaps, gaps, 1, 0, 3, 2));
    const nearest = f32x4.pmin(pairs, v128.shuffle<f32>(pairs, pairs, 2, 3, 0, 1));
    if (!(f32x4.extract_lane(nearest, 0) < load<f32>(squares + lastAt))) return;
    const lane = ctz(i32x4.bitmask(f32x4.eq(gaps, nearest)));
    if (level === 0) insert((index << 2) + lane, f32x4.extract_lane(nearest, 0));
    else search(tree, level - 1, (index << 2) + lane, x, y, z);
    gaps = v128.bitselect(f32x4.splat(Infinity), gaps, i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(lane)));
  }
}

/**
 * For each of `count` queries, writes the numbers of its `wanted` nearest points, nearest first, and their distances.
 * Where there are too few, the rest are infinitely far.
 */
export function findNearest(
  tree: usize,
  order: usize,
  queries: usize,
  stride: usize,
  count: u32,
  wanted: u32,
  numbers: usize,
  distances: usize,
): void {
  lastAt = (wanted - 1) << 2;
  found = numbers;
  squares = distances;
  for (const end = queries + count * stride; queries < end; queries += stride) {
    for (let at: usize = 0; at <= lastAt; at += 4) {
      store<f32>(squares + at, Infinity);
      store<u32>(found + at, 0);
    }
    const top = load<u32>(tree, TOP_LEVEL);
    search(tree, top, 0, v128.load32_splat(queries), v128.load32_splat(queries, 4), v128.load32_splat(queries, 8));
    for (let at: usize = 0; at <= lastAt; at += 4) {
      store<f32>(squares + at, sqrt(load<f32>(squares + at)));
      store<u32>(found + at, load<u32>(order + (load<u32>(found + at) << 2)));
    }
    found += wanted << 2;
    squares += wanted << 2;
  }
}
