// Between rounds the swatches that do least make room for halves of those that are furthest from the truth.

import { vec3 } from 'gl-matrix';
import { copySwatch, FIELD, highest, SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';

/** The share of the swatches in sight that is made anew. */
const RENEWED_SHARE = 0.08;
/** A swatch with many times the error of others is halved up to this many times. */
const HALVINGS = 4;
/** Each half, along the side that is cut: its size, and how far it moves. */
const PIECE_SIZE = 0.6;
const PIECE_OFFSET = 0.32;
/** A half forgets its running means as quickly as a swatch that has had this many steps. */
const FRESH_STEPS = 3;
/** What is left of a round's sums in the next, which may not take every view. */
const FADING = 0.2;

/** A score for each swatch, from where its floats start. */
const scoresOf = ({ count }: SwatchRows, score: (at: number) => number): Float32Array =>
  new Float32Array(count).map((_, index) => score(index * SWATCH_FLOATS));

function becomeHalf(values: Float32Array, at: number, side: 1 | -1): void {
  const isLong = values[at + FIELD.logLength] >= values[at + FIELD.logWidth];
  const size = at + (isLong ? FIELD.logLength : FIELD.logWidth);
  const reach = side * PIECE_OFFSET * Math.exp(values[size]);
  const turn = values.subarray(at + FIELD.turn, at + FIELD.turn + 4);
  const center = values.subarray(at, at + 3);
  vec3.add(center, center, vec3.transformQuat([], isLong ? [reach, 0, 0] : [0, reach, 0], turn));
  values[size] += Math.log(PIECE_SIZE);
  for (const share of [FIELD.meanPixels, FIELD.worth, FIELD.error]) values[at + share] /= 2;
  values[at + FIELD.steps] = Math.min(values[at + FIELD.steps], FRESH_STEPS);
}

/** Halving helps most where a swatch is large as well as wrong. */
function halveWorst(rows: SwatchRows, count: number): void {
  const { values } = rows;
  const needs = scoresOf(rows, (at) => values[at + FIELD.error] * Math.sqrt(values[at + FIELD.meanPixels]));
  for (const number of highest(needs, count)) {
    copySwatch(rows, number, rows.count);
    becomeHalf(values, number * SWATCH_FLOATS, 1);
    becomeHalf(values, rows.count++ * SWATCH_FLOATS, -1);
  }
}

/** Leaves at most `most` swatches, in place. Of those that no view has seen, only the `reserves` stay. */
export function regroup(rows: SwatchRows, reserves: number[], most: number): void {
  const { values } = rows;
  const worths = scoresOf(rows, (at) => values[at + FIELD.worth]);
  for (const number of reserves) worths[number] = Infinity;
  const kept = highest(worths, most - Math.floor(RENEWED_SHARE * Math.max(0, most - reserves.length)));
  for (const [index, number] of kept.entries()) copySwatch(rows, number, index);
  rows.count = kept.length;
  for (let left = HALVINGS; left > 0; left--) halveWorst(rows, Math.floor((most - rows.count) / left));
  for (let at = 0; at < rows.count * SWATCH_FLOATS; at += SWATCH_FLOATS) {
    values[at + FIELD.worth] *= FADING;
    values[at + FIELD.error] *= FADING;
  }
}
