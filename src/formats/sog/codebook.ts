import type { CaptureArena } from '../../kernels/capture.ts';

/** As in `assembly/capture/codebook.ts`. */
const BINS = 40 * 1024 + 1;
const CODES = 256;
const ROUNDS = 8;

/** The room that a codebook takes in its arena. */
export const CODEBOOK_BYTES = 17 * BINS + 32;

export interface Codebook {
  values: number[];
  /** The address of each bin's code. */
  codes: number;
}

/** Codes that lose least lie as densely as the cube root of the weight. Where those would crowd, each bin has its own. */
function firstValues(means: number[], weights: number[]): number[] {
  if (means.length <= CODES) return means;
  const widthOf = (index: number): number =>
    Math.min(means[index + 1] - means[index] || 0, means[index] - means[index - 1] || 0);
  const shares = weights.map((weight, index) => Math.cbrt(weight * (widthOf(index) + 1e-3) ** 2));
  let left = shares.reduce((sum, share) => sum + share);
  const values: number[] = [];
  for (let index = 0; values.length < CODES; ) {
    const [first, wanted] = [index, left / (CODES - values.length)];
    let taken = shares[index++];
    while (means.length - index >= CODES - values.length && taken + shares[index] / 2 < wanted)
      taken += shares[index++];
    values.push((means[first] + means[index - 1]) / 2);
    left -= taken;
  }
  return values;
}

/** Chooses 256 values for those that `tally` adds to the histogram at the address given, by Lloyd's method. */
export function makeCodebook(arena: CaptureArena, tally: (bins: number) => void): Codebook {
  const histogram = arena.zeros(Float64Array, 2 * BINS);
  const codes = arena.allocate(Uint8Array, BINS);
  tally(histogram.byteOffset);
  const bins: number[] = [];
  for (let bin = 0; bin < BINS; bin++) if (histogram[2 * bin] > 0) bins.push(bin);
  const weights = bins.map((bin) => histogram[2 * bin]);
  const means = bins.map((bin, index) => histogram[2 * bin + 1] / weights[index]);

  let values = firstValues(means, weights);
  for (let round = 0; round < ROUNDS; round++) {
    const [sums, totals] = [new Float64Array(CODES), new Float64Array(CODES)];
    for (let index = 0, code = 0; index < bins.length; index++) {
      while (code + 1 < values.length && 2 * means[index] > values[code] + values[code + 1]) code++;
      codes[bins[index]] = code;
      sums[code] += weights[index] * means[index];
      totals[code] += weights[index];
    }
    values = values.map((value, code) => (totals[code] > 0 ? sums[code] / totals[code] : value));
  }
  const padded = Array.from({ length: CODES }, (_, code) => values[Math.min(code, values.length - 1)]);
  return { values: padded.map((value) => Number(value.toPrecision(7))), codes: codes.byteOffset };
}
