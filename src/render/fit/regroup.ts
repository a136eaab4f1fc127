// Between rounds the swatches that do least make room for halves of those that are furthest from the truth.

import { quat, vec3 } from 'gl-matrix';
import { SpatialIndex } from '../../data/splat/spatial-index.ts';
import { FIELD, highest, pickSwatches, SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';

const NEIGHBORS = 8;
/** In the half-sizes of the swatch that hides another: how far behind it the other may lie. */
const BURIED_DEPTH = 3;
/** Each half of a split swatch, along the side that is cut: its size, and how far it moves. */
const [HALF_SIZE, HALF_OFFSET] = [0.6, 0.45];

const AREA_POWER = 0;
const HALVINGS = 4;

const column = ({ count, values }: SwatchRows, field: number): Float32Array =>
  new Float32Array(count).map((_, index) => values[index * SWATCH_FLOATS + field]);

function positionsOf({ values }: SwatchRows, numbers: number[]): { rows: Float32Array; stride: number } {
  const rows = new Float32Array(3 * numbers.length);
  return { rows: rows.map((_, at) => values[numbers[Math.floor(at / 3)] * SWATCH_FLOATS + (at % 3)]), stride: 3 };
}

/** Those of `unseen` that lie close behind none of `seen`, and so would leave a hole for another viewer. */
export function exposedOf(rows: SwatchRows, unseen: number[], seen: number[]): number[] {
  if (seen.length === 0) return unseen;
  const { values } = rows;
  using index = new SpatialIndex(positionsOf(rows, seen));
  const wanted = Math.min(NEIGHBORS, seen.length);
  const { numbers } = index.nearest(positionsOf(rows, unseen), wanted);
  const [offset, back] = [vec3.create(), quat.create()];

  function hides(front: number, behind: number): boolean {
    const [at, from] = [front * SWATCH_FLOATS, behind * SWATCH_FLOATS];
    vec3.subtract(offset, values.subarray(from, from + 3), values.subarray(at, at + 3));
    vec3.transformQuat(offset, offset, quat.conjugate(back, values.subarray(at + FIELD.turn, at + FIELD.turn + 4)));
    const [length, width] = [Math.exp(values[at + FIELD.logLength]), Math.exp(values[at + FIELD.logWidth])];
    const depth = BURIED_DEPTH * Math.sqrt(length * width);
    return Math.hypot(offset[0] / length, offset[1] / width) < 1 && Math.abs(offset[2]) < depth;
  }
  return unseen.filter((behind, query) =>
    numbers.subarray(query * wanted, (query + 1) * wanted).every((near) => !hides(seen[near], behind)),
  );
}

/** Makes a swatch, which is there twice, into one of its halves. */
function halve(values: Float32Array, at: number, side: 1 | -1): void {
  const isLong = values[at + FIELD.logLength] >= values[at + FIELD.logWidth];
  const size = at + (isLong ? FIELD.logLength : FIELD.logWidth);
  const reach = side * HALF_OFFSET * Math.exp(values[size]);
  const turn = values.subarray(at + FIELD.turn, at + FIELD.turn + 4);
  const center = values.subarray(at, at + 3);
  vec3.add(center, center, vec3.transformQuat([], isLong ? [reach, 0, 0] : [0, reach, 0], turn));
  values[size] += Math.log(HALF_SIZE);
  for (const share of [FIELD.pixels, FIELD.error]) values[at + share] /= 2;
  values[at + FIELD.steps] = Math.min(values[at + FIELD.steps], 4);
}

/**
 * At most `most` swatches, of which up to `splits` are new. `reserves` are swatches that no view has seen and
 * that stay all the same.
 */
export function regroup(rows: SwatchRows, reserves: number[], most: number, splits: number): SwatchRows {
  const worth = column(rows, FIELD.pixels);
  for (const number of reserves) worth[number] = Infinity;
  let regrouped = pickSwatches(rows, highest(worth, most - splits));
  // A swatch with many times the error of others is halved many times.
  for (let left = HALVINGS; left > 0; left--) {
    regrouped = halveWorst(regrouped, Math.floor((most - regrouped.count) / left));
  }
  for (let at = 0; at < regrouped.values.length; at += SWATCH_FLOATS) {
    regrouped.values[at + FIELD.pixels] = regrouped.values[at + FIELD.error] = 0;
  }
  return regrouped;
}

function halveWorst(rows: SwatchRows, count: number): SwatchRows {
  const pixels = column(rows, FIELD.pixels);
  const needs = column(rows, FIELD.error).map((error, index) => error * pixels[index] ** AREA_POWER);
  const order = Uint32Array.from([...needs.keys(), ...highest(needs, count)]).sort();
  const halved = pickSwatches(rows, order);
  for (let index = 1; index < order.length; index++) {
    if (order[index] !== order[index - 1]) continue;
    halve(halved.values, (index - 1) * SWATCH_FLOATS, 1);
    halve(halved.values, index * SWATCH_FLOATS, -1);
  }
  return halved;
}
