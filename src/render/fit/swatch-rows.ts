/** Where each value lies among a swatch's floats, as in `Swatch` of shared.wgsl. */
export const FIELD = {
  center: 0,
  logLength: 3,
  color: 4,
  logWidth: 7,
  /** A unit quaternion, w last. The length lies along its x axis, and the width along y. */
  turn: 8,
  steps: 21,
  pixels: 22,
  error: 23,
};
export const SWATCH_FLOATS = 24;
export const HARMONICS_VALUES = 48;
/** The integer that stands for a coefficient of 1. */
export const HARMONICS_UNIT = 32767 / 4;
/** As many as the 128 MiB of a storage buffer hold on any adapter, in whole workgroups. */
export const MOST_SWATCHES = 1_390_000;

/** Swatches as the fit holds them. */
export interface SwatchRows {
  count: number;
  values: Float32Array;
  harmonics: Int16Array | null;
}

/** Where a swatch keeps a coefficient, from 1 to 15: four of red, green and blue, then the next four of each. */
export const harmonicAt = (coefficient: number, channel: number): number =>
  12 * (coefficient >> 2) + 4 * channel + (coefficient & 3);

export function blankRows(count: number, withHarmonics: boolean): SwatchRows {
  const harmonics = withHarmonics ? new Int16Array(count * HARMONICS_VALUES) : null;
  return { count, values: new Float32Array(count * SWATCH_FLOATS), harmonics };
}

/** Copies of these swatches, in this order. */
export function pickSwatches({ values, harmonics }: SwatchRows, numbers: ArrayLike<number>): SwatchRows {
  const picked = blankRows(numbers.length, harmonics !== null);
  for (let index = 0; index < numbers.length; index++) {
    const [from, to] = [numbers[index], numbers[index] + 1];
    picked.values.set(values.subarray(from * SWATCH_FLOATS, to * SWATCH_FLOATS), index * SWATCH_FLOATS);
    if (!harmonics) continue;
    picked.harmonics?.set(harmonics.subarray(from * HARMONICS_VALUES, to * HARMONICS_VALUES), index * HARMONICS_VALUES);
  }
  return picked;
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
