/** Where each value lies among a swatch's floats, as in `Swatch` of shared.wgsl. */
export const FIELD = {
  center: 0,
  logLength: 3,
  color: 4,
  logWidth: 7,
  /** A unit quaternion, w last. The length lies along its x axis, and the width along y. */
  turn: 8,
  meanPixels: 20,
  steps: 21,
  worth: 22,
  error: 23,
};
export const SWATCH_FLOATS = 24;
export const HARMONICS_VALUES = 48;
/** The integer that stands for a coefficient of 1. */
export const HARMONICS_UNIT = 32767 / 4;
/** As many as the 128 MiB of a storage buffer hold on any adapter. */
export const MOST_SWATCHES = 1_390_000;

/** Swatches as the fit holds them. The arrays may have room for more. */
export interface SwatchRows {
  count: number;
  values: Float32Array;
  harmonics: Int16Array | null;
}

/** Where a swatch keeps a coefficient, from 1 to 15: four of red, green and blue, then the next four of each. */
export const harmonicAt = (coefficient: number, channel: number): number =>
  12 * (coefficient >> 2) + 4 * channel + (coefficient & 3);

export function blankRows(capacity: number, withHarmonics: boolean): SwatchRows {
  const harmonics = withHarmonics ? new Int16Array(capacity * HARMONICS_VALUES) : null;
  return { count: 0, values: new Float32Array(capacity * SWATCH_FLOATS), harmonics };
}

export function copySwatch({ values, harmonics }: SwatchRows, from: number, to: number): void {
  values.copyWithin(to * SWATCH_FLOATS, from * SWATCH_FLOATS, (from + 1) * SWATCH_FLOATS);
  harmonics?.copyWithin(to * HARMONICS_VALUES, from * HARMONICS_VALUES, (from + 1) * HARMONICS_VALUES);
}

/** The indices of the `most` highest scores above zero, in rising order. */
export function highest(scores: Float32Array, most: number): number[] {
  const least = most < scores.length ? Math.max(0, scores.toSorted()[scores.length - most - 1]) : 0;
  let ties = least > 0 ? scores.reduce((left, score) => left - Number(score > least), most) : 0;
  const chosen: number[] = [];
  for (let index = 0; index < scores.length; index++) {
    if (scores[index] > least || (scores[index] === least && ties-- > 0)) chosen.push(index);
  }
  return chosen;
}
