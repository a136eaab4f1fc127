import { plainLayout } from '../../data/splat/source.ts';
import { pickRows, type SplatTable } from '../../data/splat/table.ts';

const { scale } = plainLayout(0);
const ROUNDS = 12;
const SAMPLES = 4096;

/**
 * At most `most` of the swatches that `numbers` lists in spatial order. The wider one is, the likelier it stays, and
 * it grows to cover for those that go. It is far quicker than merging, and leaves no holes either.
 */
export function sampleSwatches(table: SplatTable, numbers: Uint32Array, most: number): SplatTable {
  if (numbers.length <= most) return pickRows(table, numbers);
  const { rows, stride } = table;
  const widthsByRow = new Float32Array(table.count);
  for (let splat = 0, at = scale[0]; splat < table.count; splat++, at += stride) {
    const logArea = Math.max(rows[at] + rows[at + 1], rows[at + 1] + rows[at + 2], rows[at + 2] + rows[at]);
    widthsByRow[splat] = Math.exp(Math.max(-30, Math.min(30, logArea / 2)));
  }
  const widths = new Float32Array(numbers.length);
  for (let at = 0; at < widths.length; at++) widths[at] = widthsByRow[numbers[at]];

  // A swatch as wide as `sure` always stays.
  const step = Math.ceil(widths.length / SAMPLES);
  const few = Float32Array.from({ length: Math.ceil(widths.length / step) }, (_, sample) => widths[sample * step]);
  let sure = few.toSorted()[few.length >> 1];
  for (let round = 0; round < ROUNDS; round++) {
    sure *= (step * few.reduce((sum, width) => sum + Math.min(1, width / sure), 0)) / most;
  }
  let total = 0;
  for (let at = 0; at < widths.length; at++) total += Math.min(1, widths[at] / sure);

  const [kept, chances]: number[][] = [[], []];
  for (let at = 0, owed = 0.5; at < widths.length && kept.length < most; at++) {
    const chance = Math.min(1, widths[at] / sure) * Math.min(1, most / total);
    owed += chance;
    if (owed < 1) continue;
    owed--;
    kept.push(numbers[at]);
    chances.push(chance);
  }
  const sample = pickRows(table, kept);
  for (const [splat, chance] of chances.entries()) {
    for (const column of scale) sample.rows[splat * stride + column] -= Math.log(chance) / 2;
  }
  return sample;
}
