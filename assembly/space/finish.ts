// Turns the clusters that are left back into plain rows.

import { log4 } from '../common/exp-log';
import { COLOR, gatherColumns, HARMONICS, OPACITY, POSITION, ROTATION, SCALE, SH_C0 } from '../common/rows';
import { Columns } from '../common/splat-rows';
import { areaOf, CLUSTER_BYTES, Cluster, DROPPED, MEMBER_BYTES, SATURATION, Stage } from './clusters';

/** One smooth splat covers more than the clumps that it stands for, so it gets a little less than their mass. */
const KEPT_MASS: f32 = 0.9;
/** A splat cannot be more than opaque, so it grows instead: by this share of its area for each e times too much mass. */
const GROWTH: f32 = 0.55;
const MOST_OPACITY: f32 = 0.999;

/** Stores the rotation of a cluster's axes, and returns its variances along them, by Jacobi's method. */
function findAxes(cluster: Cluster, rotation: usize): v128 {
  // Each step turns about the first axis, and then the names move on by one.
  let first = cluster.xx;
  let second = cluster.yy;
  let third = cluster.zz;
  let across = cluster.yz;
  let withThird = cluster.zx;
  let withSecond = cluster.xy;
  let turn = f32x4(1, 0, 0, 0);
  for (let step = 0; step < 12; step++) {
    const half = (second - third) / 2;
    const tangent = across / (half + copysign(sqrt(half * half + across * across) + 1e-30, half));
    const cosine: f32 = 1 / sqrt<f32>(1 + tangent * tangent);
    const sine = tangent * cosine;
    const halfCosine = sqrt<f32>((1 + cosine) / 2);
    const halfSine = sine / (2 * halfCosine);
    const crossed = f32x4.mul(
      v128.shuffle<f32>(turn, turn, 1, 0, 3, 2),
      f32x4(-halfSine, halfSine, halfSine, -halfSine),
    );
    turn = f32x4.add(f32x4.mul(turn, f32x4.splat(halfCosine)), crossed);
    turn = v128.shuffle<f32>(turn, turn, 0, 2, 3, 1);
    const oldFirst = first;
    first = second + tangent * across;
    second = third - tangent * across;
    third = oldFirst;
    across = cosine * withThird - sine * withSecond;
    withThird = cosine * withSecond + sine * withThird;
    withSecond = 0;
  }
  v128.store(rotation, turn);
  return f32x4.pmax(f32x4(first, second, third, 1), f32x4.splat(1e-7 * (first + second + third) + 1e-20));
}

function writeMerged(at: usize, stage: Stage, target: usize): void {
  const cluster = changetype<Cluster>(at);
  const variances = findAxes(cluster, target + ROTATION);
  const rotation = v128.load(target, ROTATION);
  const depth = (KEPT_MASS * cluster.mass) / areaOf(variances, stage);
  // Undoes the saturation, by Newton's method.
  let opacity = min<f32>(depth, 1);
  for (let step = 0; step < 3; step++) {
    const square = SATURATION * opacity * opacity;
    opacity = min(MOST_OPACITY, opacity - (opacity * (1 + square) - depth) / (1 + 3 * square));
  }
  const logs = log4(f32x4(opacity / (1 - opacity), max<f32>(1, depth / (1 + SATURATION)), stage.unit, 1));
  const widened = f32x4.mul(variances, f32x4.splat(1 + GROWTH * f32x4.extract_lane(logs, 1)));
  const sizes = f32x4.add(f32x4.mul(log4(widened), f32x4.splat(0.5)), f32x4.splat(f32x4.extract_lane(logs, 2)));
  const position = f32x4.add(f32x4.mul(v128.load(at), f32x4.splat(stage.unit)), v128.load(changetype<usize>(stage)));
  v128.store(target, position, POSITION);
  v128.store(target, sizes, SCALE);
  v128.store(target, rotation, ROTATION);
  v128.store(target, f32x4.mul(v128.load(at, offsetof<Cluster>('red')), f32x4.splat(1 / SH_C0)), COLOR);
  store<f32>(target, max(f32x4.extract_lane(logs, 0), stage.minLogit), OPACITY);
}

/**
 * Adds the listed rows, of which the first is splat number `first`, to a zeroed table of plain rows, of which `filled`
 * are begun, and returns how many are then. A splat that stayed alone is copied. Each member is left as its row's
 * number and its cluster's weight.
 */
export function fillTable(
  addresses: usize,
  count: u32,
  layout: usize,
  stage: usize,
  first: u32,
  clusters: usize,
  members: usize,
  table: usize,
  filled: u32,
): u32 {
  const harmonicsBytes = changetype<Columns>(layout).harmonicsCount << 2;
  for (let number = first; number < first + count; number++, addresses += 4) {
    const row = <usize>load<u32>(addresses);
    const member = members + number * MEMBER_BYTES;
    const joined = load<u32>(member);
    const isFirst = joined === number;
    // A splat has always joined an earlier one, which by now holds its row and its cluster's weight.
    const label = isFirst ? filled++ : joined === DROPPED ? DROPPED : load<u32>(members + joined * MEMBER_BYTES);
    store<u32>(member, label);
    if (label === DROPPED) continue;
    const cluster = changetype<Cluster>(clusters + number * CLUSTER_BYTES);
    const total = isFirst ? cluster.weight : load<f32>(members + joined * MEMBER_BYTES, 4);
    const share = load<f32>(member, 4) / total;
    store<f32>(member, total, 4);

    const target = table + label * (HARMONICS + harmonicsBytes);
    if (isFirst && cluster.isMerged) writeMerged(changetype<usize>(cluster), changetype<Stage>(stage), target);
    else if (isFirst) {
      v128.store(target, gatherColumns(row, layout + offsetof<Columns>('x')), POSITION);
      v128.store(target, gatherColumns(row, layout + offsetof<Columns>('scale0')), SCALE);
      v128.store(target, gatherColumns(row, layout + offsetof<Columns>('rotationW')), ROTATION);
      v128.store(target, gatherColumns(row, layout + offsetof<Columns>('red')), COLOR);
    }
    for (let at: usize = 0; at < harmonicsBytes; at += 4) {
      const value = load<f32>(row + load<u32>(layout + at, offsetof<Columns>()));
      store<f32>(target + at, load<f32>(target + at, HARMONICS) + share * value, HARMONICS);
    }
  }
  return filled;
}
