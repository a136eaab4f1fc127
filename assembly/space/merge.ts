// One round of merging. Clusters are lined up along a curve through space, and each is compared with its next few.
// The curve lies differently in each round, so neighbours that one round keeps apart meet in another.

import { multiplyAdd, zipHigh, zipLow } from '../common/lanes';
import { CLUSTER_BYTES, Cluster, DROPPED, joinClusters, MEMBER_BYTES, Stage, spreadOf } from './clusters';
import { orderPairs, sortPairs } from './curve';

/** How many clusters further along the curve each is compared with. */
const WINDOW: u32 = 4;
/** The share of clusters that may choose a partner in a round: those that lose least by it. */
const CHOOSING: f32 = 0.6;
/** What a difference in colour costs, and what dropping a cluster does, against growing e times larger. */
const COLOR_COST: f32 = 3;
const DROP_COST: f32 = 8;

/** Clusters are compared in blocks, with a column for each of their values. */
const BLOCK: u32 = 256;
const COLUMN: usize = (BLOCK + WINDOW) << 2;
const COLUMNS = memory.data(<i32>(16 * COLUMN), 16);

function lanesOf(at: usize, field: usize): v128 {
  return v128.load(at + (field >> 2) * COLUMN);
}

/** Four clusters from `place` on go to the columns at `target`. Past the end they cost NaN, which never wins. */
function loadFour(clusters: usize, pairs: usize, place: u32, count: u32, blur: f32, target: usize): void {
  const first = clusters + load<u32>(pairs + (min(place, count - 1) << 3)) * CLUSTER_BYTES;
  const second = clusters + load<u32>(pairs + (min(place + 1, count - 1) << 3)) * CLUSTER_BYTES;
  const third = clusters + load<u32>(pairs + (min(place + 2, count - 1) << 3)) * CLUSTER_BYTES;
  const fourth = clusters + load<u32>(pairs + (min(place + 3, count - 1) << 3)) * CLUSTER_BYTES;
  for (let at: usize = 0, to = target; at < CLUSTER_BYTES; at += 16, to += 4 * COLUMN) {
    const evenLow = zipLow(v128.load(first + at), v128.load(third + at));
    const oddLow = zipLow(v128.load(second + at), v128.load(fourth + at));
    const evenHigh = zipHigh(v128.load(first + at), v128.load(third + at));
    const oddHigh = zipHigh(v128.load(second + at), v128.load(fourth + at));
    v128.store(to, zipLow(evenLow, oddLow));
    v128.store(to + COLUMN, zipHigh(evenLow, oddLow));
    v128.store(to + 2 * COLUMN, zipLow(evenHigh, oddHigh));
    v128.store(to + 3 * COLUMN, zipHigh(evenHigh, oddHigh));
  }
  const spread = spreadOf(
    lanesOf(target, offsetof<Cluster>('xx')),
    lanesOf(target, offsetof<Cluster>('yy')),
    lanesOf(target, offsetof<Cluster>('zz')),
    lanesOf(target, offsetof<Cluster>('xy')),
    lanesOf(target, offsetof<Cluster>('yz')),
    lanesOf(target, offsetof<Cluster>('zx')),
    blur,
  );
  v128.store(target + (offsetof<Cluster>('spread') >> 2) * COLUMN, spread);
  const isPast = i32x4.ge_u(i32x4.add(i32x4.splat(place), i32x4(0, 1, 2, 3)), i32x4.splat(count));
  v128.store(target, v128.or(v128.load(target), isPast));
}

function apart(own: usize, other: usize, field: usize): v128 {
  return f32x4.sub(lanesOf(other, field), lanesOf(own, field));
}

function mixed(own: usize, other: usize, field: usize, share: v128): v128 {
  return multiplyAdd(apart(own, other, field), share, lanesOf(own, field));
}

/** What is lost when each of four clusters is joined with one of four others: by covering more area, and by one colour. */
function costOf(own: usize, other: usize, blur: f32): v128 {
  const ownWeight = lanesOf(own, offsetof<Cluster>('weight'));
  const otherWeight = lanesOf(other, offsetof<Cluster>('weight'));
  const weight = f32x4.add(ownWeight, otherWeight);
  const inverse = f32x4.div(f32x4.splat(1), weight);
  const share = f32x4.mul(otherWeight, inverse);
  const balance = f32x4.mul(share, f32x4.mul(ownWeight, inverse));
  const x = apart(own, other, offsetof<Cluster>('x'));
  const y = apart(own, other, offsetof<Cluster>('y'));
  const z = apart(own, other, offsetof<Cluster>('z'));
  const scaledX = f32x4.mul(x, balance);
  const scaledY = f32x4.mul(y, balance);
  const scaledZ = f32x4.mul(z, balance);
  const spread = spreadOf(
    multiplyAdd(scaledX, x, mixed(own, other, offsetof<Cluster>('xx'), share)),
    multiplyAdd(scaledY, y, mixed(own, other, offsetof<Cluster>('yy'), share)),
    multiplyAdd(scaledZ, z, mixed(own, other, offsetof<Cluster>('zz'), share)),
    multiplyAdd(scaledX, y, mixed(own, other, offsetof<Cluster>('xy'), share)),
    multiplyAdd(scaledY, z, mixed(own, other, offsetof<Cluster>('yz'), share)),
    multiplyAdd(scaledZ, x, mixed(own, other, offsetof<Cluster>('zx'), share)),
    blur,
  );
  const growth = f32x4.sub(spread, mixed(own, other, offsetof<Cluster>('spread'), share));
  const red = apart(own, other, offsetof<Cluster>('red'));
  const green = apart(own, other, offsetof<Cluster>('green'));
  const blue = apart(own, other, offsetof<Cluster>('blue'));
  const contrast = multiplyAdd(red, red, multiplyAdd(green, green, f32x4.mul(blue, blue)));
  return f32x4.mul(
    weight,
    multiplyAdd(growth, growth, f32x4.mul(f32x4.mul(contrast, balance), f32x4.splat(COLOR_COST))),
  );
}

/** A choice is a cost whose four lowest bits hold how far along the curve the partner is, plus `WINDOW`. */
function offer(choices: usize, cost: v128, step: i32): void {
  const choice = v128.or(v128.and(cost, i32x4.splat(0x7ffffff0)), i32x4.splat(step + WINDOW));
  v128.store(choices, i32x4.min_u(v128.load(choices), choice));
}

/** Writes each cluster's cheapest choice. To choose itself is to be dropped. */
function choosePartners(clusters: usize, pairs: usize, count: u32, blur: f32, choices: usize): void {
  memory.fill(choices, 0xff, (count + 2 * WINDOW) << 2);
  for (let first: u32 = 0; first < count; first += BLOCK) {
    const length = min(BLOCK, count - first);
    for (let place: u32 = 0; place < length + WINDOW; place += 4) {
      loadFour(clusters, pairs, first + place, count, blur, COLUMNS + (place << 2));
    }
    for (let place: u32 = 0; place < length; place += 4) {
      const own = COLUMNS + (place << 2);
      const at = choices + ((first + place) << 2);
      offer(at, f32x4.mul(lanesOf(own, offsetof<Cluster>('weight')), f32x4.splat(DROP_COST)), 0);
      for (let step: u32 = 1; step <= WINDOW; step++) {
        const cost = costOf(own, own + (step << 2), blur);
        offer(at, cost, step);
        offer(at + (step << 2), cost, -step);
      }
    }
  }
}

/** Lists `count` clusters as the pairs that `mergeRound` takes. */
export function listClusters(pairs: usize, count: u32): void {
  for (let number: u32 = 0; number < count; number++) store<u32>(pairs + (number << 3), number);
}

/**
 * Merges some of the `count` clusters that `pairs` lists, down to no fewer than `wanted`, and returns how many are left
 * there. `turn` is the curve's for this round. `spare` takes 16 bytes a cluster, and 64 more.
 */
export function mergeRound(
  clusters: usize,
  members: usize,
  pairs: usize,
  count: u32,
  wanted: u32,
  stage: usize,
  turn: usize,
  spare: usize,
): u32 {
  orderPairs(clusters, CLUSTER_BYTES, turn, pairs, count, spare);
  const choices = spare + (count << 3);
  choosePartners(clusters, pairs, count, changetype<Stage>(stage).blur, choices);
  // From here on a pair's second word is its partner's place, or `DROPPED` once it has had its turn.
  for (let place: u32 = 0; place < count; place++) {
    const choice = load<u32>(choices + (place << 2));
    store<u32>(pairs + (place << 3), place + (choice & 15) - WINDOW, 4);
    store<u32>(spare + (place << 3), place);
    store<u32>(spare + (place << 3), choice >> 13, 4);
  }
  const queue = sortPairs(spare, count, choices, 2, 9);

  let left = count;
  for (let rank: u32 = 0; <f32>rank < CHOOSING * <f32>count && left > wanted; rank++) {
    const own = pairs + (load<u32>(queue + (rank << 3)) << 3);
    if (load<u32>(own, 4) === DROPPED) continue;
    const other = pairs + (load<u32>(own, 4) << 3);
    if (load<u32>(other, 4) === DROPPED) continue;
    const kept = min(load<u32>(own), load<u32>(other));
    const gone = max(load<u32>(own), load<u32>(other));
    if (own !== other) joinClusters(clusters + kept * CLUSTER_BYTES, clusters + gone * CLUSTER_BYTES);
    store<u32>(members + gone * MEMBER_BYTES, own === other ? DROPPED : kept);
    store<u32>(own, kept);
    store<u32>(own, DROPPED, 4);
    store<u64>(other, -1);
    left--;
  }
  for (let from = pairs, to = pairs; from < pairs + (count << 3); from += 8) {
    const number = load<u32>(from);
    store<u32>(to, number);
    to += (<usize>(number !== DROPPED)) << 3;
  }
  return left;
}
