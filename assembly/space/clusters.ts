// A cluster is one or more splats, kept as the one Gaussian with their mean and covariance.

import { exp4, log4, sigmoid4 } from '../common/exp-log';
import { gatherColumns, SH_C0, unitQuaternion } from '../common/rows';
import { Columns } from '../common/splat-rows';
import { dot } from '../common/vectors';

/** Lengths are in the units of a `Stage`, from its middle. */
@unmanaged
export class Cluster {
  x: f32;
  y: f32;
  z: f32;
  /** How much it shows: its opacity times its area, less for being far from the subject. */
  weight: f32;
  xx: f32;
  yy: f32;
  zz: f32;
  /** How much it dims what lies behind, over all of its area. Unlike opacity, this adds up. */
  mass: f32;
  xy: f32;
  yz: f32;
  zx: f32;
  /** As `spreadOf` gives it. */
  spread: f32;
  red: f32;
  green: f32;
  blue: f32;
  /** 0 for a splat that is still alone. */
  isMerged: u32;
}

export const CLUSTER_BYTES: usize = 64;

/** Where the capture is looked at. The host writes it. */
@unmanaged
export class Stage {
  x: f32;
  y: f32;
  z: f32;
  unit: f32;
  leastX: f32;
  leastY: f32;
  leastZ: f32;
  /** The variance that a renderer's pixel adds to every splat, which is why tiny ones show at all. */
  blur: f32;
  mostX: f32;
  mostY: f32;
  mostZ: f32;
  /** No merged splat gets less opacity than this logit. */
  minLogit: f32;
}

/** For each splat, what it has joined (a lower number, itself or `DROPPED`), and its own weight. */
export const MEMBER_BYTES: usize = 8;
export const DROPPED: u32 = 0xffffffff;

/** What lies a sixth of a unit outside the subject is taken to be seen from twice as far. */
const FADING: f32 = 6;

/** An opaque splat dims more than its opacity says: by this much more, times the square of that. */
export const SATURATION: f32 = 0.5;

/** The logarithm of the area that four covariances show, on average over all directions. */
export function spreadOf(xx: v128, yy: v128, zz: v128, xy: v128, yz: v128, zx: v128, blur: f32): v128 {
  // A needle gets a little width, or rounding would decide its area.
  const width = f32x4.add(f32x4.mul(f32x4.add(f32x4.add(xx, yy), zz), f32x4.splat(0.01)), f32x4.splat(0.4 * blur));
  xx = f32x4.add(xx, width);
  yy = f32x4.add(yy, width);
  zz = f32x4.add(zz, width);
  const products = f32x4.add(f32x4.mul(xx, f32x4.add(yy, zz)), f32x4.mul(yy, zz));
  const squares = f32x4.add(f32x4.add(f32x4.mul(xy, xy), f32x4.mul(yz, yz)), f32x4.mul(zx, zx));
  return f32x4.mul(log4(f32x4.sub(products, squares)), f32x4.splat(0.5));
}

/** The lanes y, z and x. */
export function nextLanes(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

/** The mean area of a Gaussian with these three variances, as a renderer draws it, but for a constant factor. */
export function areaOf(variances: v128, stage: Stage): f32 {
  const drawn = f32x4.add(variances, f32x4.splat(stage.blur));
  return sqrt(dot(drawn, nextLanes(drawn)));
}

/** Makes a cluster of each listed row. The first is number `first`. */
export function startClusters(
  addresses: usize,
  count: u32,
  layout: usize,
  stageAt: usize,
  first: u32,
  clusters: usize,
  members: usize,
): void {
  const stage = changetype<Stage>(stageAt);
  const shrink = f32x4.splat(1 / stage.unit);
  const logUnit = log4(f32x4.splat(stage.unit));
  for (let number = first; number < first + count; number++, addresses += 4) {
    const row = <usize>load<u32>(addresses);
    const at = clusters + number * CLUSTER_BYTES;
    const position = gatherColumns(row, layout + offsetof<Columns>('x'));
    const nearest = f32x4.pmin(f32x4.pmax(position, v128.load(stageAt, 16)), v128.load(stageAt, 32));
    const gap = f32x4.mul(f32x4.sub(position, nearest), shrink);
    const distance: f32 = 1 + FADING * min<f32>(sqrt(dot(gap, gap)), 1e6);
    const offset = f32x4.mul(f32x4.sub(position, v128.load(stageAt)), shrink);
    const logs = f32x4.sub(gatherColumns(row, layout + offsetof<Columns>('scale0')), logUnit);
    const variances = exp4(f32x4.mul(f32x4.pmin(f32x4.splat(14), logs), f32x4.splat(2)));
    const turn = unitQuaternion(gatherColumns(row, layout + offsetof<Columns>('rotationW')));
    const w = f32x4.extract_lane(turn, 0);
    const x = f32x4.extract_lane(turn, 1);
    const y = f32x4.extract_lane(turn, 2);
    const z = f32x4.extract_lane(turn, 3);
    const alongX = f32x4(1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y), 0);
    const alongY = f32x4(2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x), 0);
    const alongZ = f32x4(2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y), 0);
    const opacity = f32x4.extract_lane(sigmoid4(v128.load32_splat(row + changetype<Columns>(layout).opacity)), 0);
    const cover = opacity * areaOf(variances, stage);
    const color = f32x4.mul(gatherColumns(row, layout + offsetof<Columns>('red')), f32x4.splat(SH_C0));

    v128.store(at, f32x4.pmax(f32x4.splat(-1e6), f32x4.pmin(f32x4.splat(1e6), offset)));
    v128.store(at, color, offsetof<Cluster>('red'));
    const cluster = changetype<Cluster>(at);
    cluster.xx = dot(f32x4.mul(alongX, alongX), variances);
    cluster.yy = dot(f32x4.mul(alongY, alongY), variances);
    cluster.zz = dot(f32x4.mul(alongZ, alongZ), variances);
    cluster.xy = dot(f32x4.mul(alongX, alongY), variances);
    cluster.yz = dot(f32x4.mul(alongY, alongZ), variances);
    cluster.zx = dot(f32x4.mul(alongZ, alongX), variances);
    cluster.weight = cover / (distance * distance) + 1e-20;
    cluster.mass = cover * (1 + SATURATION * opacity * opacity);
    cluster.isMerged = 0;
    store<u32>(members + number * MEMBER_BYTES, number);
    store<f32>(members + number * MEMBER_BYTES, cluster.weight, 4);
  }
}

/** Makes `kept` stand for both. */
export function joinClusters(kept: usize, other: usize): void {
  const weight = changetype<Cluster>(kept).weight + changetype<Cluster>(other).weight;
  const mass = changetype<Cluster>(kept).mass + changetype<Cluster>(other).mass;
  const share = changetype<Cluster>(other).weight / weight;
  const step = f32x4.sub(v128.load(other), v128.load(kept));
  const scaled = f32x4.mul(step, f32x4.splat(share * (changetype<Cluster>(kept).weight / weight)));
  for (let at: usize = 0; at < CLUSTER_BYTES; at += 16) {
    const own = f32x4.replace_lane(v128.load(kept + at), 3, 0);
    const change = f32x4.sub(f32x4.replace_lane(v128.load(other + at), 3, 0), own);
    v128.store(kept + at, f32x4.add(own, f32x4.mul(change, f32x4.splat(share))));
  }
  v128.store(kept, f32x4.add(v128.load(kept, 16), f32x4.mul(scaled, step)), 16);
  v128.store(kept, f32x4.add(v128.load(kept, 32), f32x4.mul(scaled, nextLanes(step))), 32);
  changetype<Cluster>(kept).weight = weight;
  changetype<Cluster>(kept).mass = mass;
  changetype<Cluster>(kept).isMerged = 1;
}
