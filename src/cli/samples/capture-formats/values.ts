import { plainLayout, SH_C0 } from '../../../data/splat/source.ts';
import type { Splats } from '../../../library/splats.ts';

/** One splat, as the formats that other programs write think of it. */
export interface SplatValues {
  position: number[];
  logSizes: number[];
  /** A unit quaternion, w first. */
  rotation: number[];
  bandZero: number[];
  color: number[];
  opacity: number;
  /** Red's coefficients, then green's, then blue's. */
  harmonics: number[];
}

export function valuesOf({ rows, shDegree }: Splats): SplatValues[] {
  const { stride } = plainLayout(shDegree);
  return Array.from({ length: rows.length / stride }, (_, index) => {
    const row = Array.from(rows.subarray(index * stride, (index + 1) * stride));
    const length = Math.hypot(...row.slice(6, 10));
    return {
      position: row.slice(0, 3),
      logSizes: row.slice(3, 6),
      rotation: row.slice(6, 10).map((value) => value / length),
      bandZero: row.slice(10, 13),
      color: row.slice(10, 13).map((value) => 0.5 + SH_C0 * value),
      opacity: 1 / (1 + Math.exp(-row[13])),
      harmonics: row.slice(14),
    };
  });
}

/** Which of `most` + 1 even steps from `least` to `greatest` is nearest. */
export const stepOf = (value: number, least: number, greatest: number, most: number): number =>
  Math.max(0, Math.min(most, Math.round((most * (value - least)) / (greatest - least || 1))));

/** The least and the greatest of each of three components. */
export function rangeOf(vectors: number[][]): [least: number[], greatest: number[]] {
  const each = (pick: (first: number, second: number) => number): number[] =>
    [0, 1, 2].map((axis) => vectors.reduce((sofar, vector) => pick(sofar, vector[axis]), vectors[0][axis]));
  return [each(Math.min), each(Math.max)];
}

/** The place of a quaternion's largest component, and the steps of the other three once that one is positive. */
export function smallestThree(rotation: number[], most: number): { largest: number; steps: number[] } {
  const magnitudes = rotation.map(Math.abs);
  const largest = magnitudes.indexOf(Math.max(...magnitudes));
  const others = rotation.filter((_, index) => index !== largest);
  const sign = Math.sign(rotation[largest]);
  return { largest, steps: others.map((value) => stepOf(sign * value, -Math.SQRT1_2, Math.SQRT1_2, most)) };
}
