// A palette of harmonics grows by cutting a group of splats in two. A group is a run of row numbers.

import { HARMONICS } from '../common/rows';
import { dot } from '../common/vectors';

const MOST_BYTES = 192;
/** Clears the lanes past a row's last harmonic. */
const MASKS = memory.data(MOST_BYTES, 16);
/** For each side of a cut, the weighted sum of its harmonics, and then its weight and its weighted sum of squares. */
const SIDE_BYTES = MOST_BYTES + 16;
const SIDES = memory.data(2 * SIDE_BYTES, 16);
/** The cut is a plane across this direction. */
const NORMAL = memory.data(MOST_BYTES, 16);
/** A cut is fitted to about this many splats, this often. */
const FITTED: u32 = 192;
const ROUNDS = 3;

let table: usize = 0;
let rowBytes: usize = 0;
let length: usize = 0;
let rowWeights: usize = 0;

/** Names the plain rows and their weights, for the calls that follow. */
export function startPalette(rows: usize, stride: usize, weights: usize): void {
  table = rows + HARMONICS;
  rowBytes = stride;
  length = stride - HARMONICS;
  rowWeights = weights;
  memory.fill(MASKS, 0, MOST_BYTES);
  memory.fill(MASKS, 0xff, length);
}

function totalOf(lanes: v128): f32 {
  return dot(lanes, f32x4.splat(1)) + f32x4.extract_lane(lanes, 3);
}

function product(first: usize, second: usize): f32 {
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < length; at += 16) {
    sum = f32x4.add(sum, v128.and(f32x4.mul(v128.load(first + at), v128.load(second + at)), v128.load(MASKS + at)));
  }
  return totalOf(sum);
}

function addTo(side: usize, number: u32): void {
  const values = table + number * rowBytes;
  const weight = load<f32>(rowWeights + (number << 2));
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < length; at += 16) {
    const four = v128.and(v128.load(values + at), v128.load(MASKS + at));
    v128.store(side + at, f32x4.add(v128.load(side + at), f32x4.mul(four, f32x4.splat(weight))));
    squares = f32x4.add(squares, f32x4.mul(four, four));
  }
  store<f32>(side, load<f32>(side, MOST_BYTES) + weight, MOST_BYTES);
  store<f32>(side, load<f32>(side, MOST_BYTES + 4) + weight * totalOf(squares), MOST_BYTES + 4);
}

/** Turns a side's sum into its mean, and returns its weighted squared error about that. */
function settle(side: usize): f32 {
  const weight = load<f32>(side, MOST_BYTES);
  for (let at: usize = 0; at < length; at += 16)
    v128.store(side + at, f32x4.div(v128.load(side + at), f32x4.splat(weight)));
  return load<f32>(side, MOST_BYTES + 4) - weight * product(side, side);
}

function findMean(group: usize, count: u32, step: u32): void {
  memory.fill(SIDES, 0, SIDE_BYTES);
  for (let index: u32 = 0; index < count; index += step) addTo(SIDES, load<u32>(group + (index << 2)));
  settle(SIDES);
}

/** Lays the cut midway between two points, returns how far along `NORMAL` that is, and empties the sides. */
function cutBetween(first: usize, second: usize): f32 {
  for (let at: usize = 0; at < length; at += 16)
    v128.store(NORMAL + at, f32x4.sub(v128.load(second + at), v128.load(first + at)));
  const level = (product(NORMAL, first) + product(NORMAL, second)) / 2;
  memory.fill(SIDES, 0, 2 * SIDE_BYTES);
  return level;
}

/** Two-means over one splat in `step`, from their mean and the one that it serves worst. */
function fitCut(group: usize, count: u32, step: u32): f32 {
  findMean(group, count, step);
  const meanSquare = product(SIDES, SIDES);
  let worst = table;
  let worstError: f32 = -Infinity;
  for (let index: u32 = 0; index < count; index += step) {
    const number = load<u32>(group + (index << 2));
    const values = table + number * rowBytes;
    const error =
      load<f32>(rowWeights + (number << 2)) * (product(values, values) - 2 * product(values, SIDES) + meanSquare);
    if (error > worstError) worst = values;
    worstError = max(worstError, error);
  }
  cutBetween(SIDES, worst);
  // The first cut goes through the mean, so that it takes off more than that one splat.
  findMean(group, count, step);
  let level = product(NORMAL, SIDES);
  memory.fill(SIDES, 0, SIDE_BYTES);
  for (let round = 0; round < ROUNDS; round++) {
    for (let index: u32 = 0; index < count; index += step) {
      const number = load<u32>(group + (index << 2));
      addTo(product(table + number * rowBytes, NORMAL) > level ? SIDES + SIDE_BYTES : SIDES, number);
    }
    settle(SIDES);
    settle(SIDES + SIDE_BYTES);
    level = cutBetween(SIDES, SIDES + SIDE_BYTES);
  }
  return level;
}

/** Reorders a group into two, writes their errors, and returns the size of the first: `count` if all its splats are alike. */
export function cutGroup(group: usize, count: u32, errors: usize): u32 {
  let level = fitCut(group, count, 1 + count / FITTED);
  if (Number.isNaN(level) && count >= FITTED) level = fitCut(group, count, 1);
  let next = group;
  for (let end = group + (count << 2); next < end; ) {
    const number = load<u32>(next);
    const isSecond = product(table + number * rowBytes, NORMAL) > level;
    addTo(isSecond ? SIDES + SIDE_BYTES : SIDES, number);
    if (isSecond) {
      end -= 4;
      store<u32>(next, load<u32>(end));
      store<u32>(end, number);
    } else next += 4;
  }
  store<f32>(errors, settle(SIDES));
  store<f32>(errors, settle(SIDES + SIDE_BYTES), 4);
  return <u32>((next - group) >> 2);
}

/** Writes a group's mean harmonics at `entry`, and returns its weight. */
export function meanOfGroup(group: usize, count: u32, entry: usize): f32 {
  findMean(group, count, 1);
  memory.copy(entry, SIDES, length);
  return load<f32>(SIDES, MOST_BYTES);
}
