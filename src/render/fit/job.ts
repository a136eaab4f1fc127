import type { Gaussians } from '../../data/splat/gaussians.ts';
import { slopeOf } from '../camera.ts';
import type { Gpu } from '../gpu/job.ts';
import { Fitter } from './fitter.ts';
import { exposedOf } from './hidden.ts';
import { regroup } from './regroup.ts';
import { addSeeds, opacitiesOf } from './seeds.ts';
import {
  blankRows,
  FIELD,
  HARMONICS_VALUES,
  highest,
  MOST_SWATCHES,
  SWATCH_FLOATS,
  type SwatchRows,
} from './swatch-rows.ts';
import { drawTruths, type Truth, type View } from './truths.ts';
import { planVisits } from './visits.ts';

export interface FitRequest {
  truth: Gaussians & { antialiased?: boolean };
  /** What the swatches start from, if not the truth itself. */
  start?: Gaussians;
  /** How many of its most opaque splats the first round tries. */
  seeds: number;
  most: number;
  /** A splat this opaque stays as a swatch where no view saw its place. There are no more than `most` such. */
  solidOpacity: number;
  /** Harmonics a colour: 0, 3, 8 or 15. */
  coefficients: number;
  /** Each takes about one step for each view. At least two. */
  rounds: number;
  views: View[];
  /** Other views, for the likeness. */
  checks: View[];
}

/** The fitted swatches from number `first` on. In one message they would be copied whole, several times over. */
export interface FitPiece extends SwatchRows {
  first: number;
}

export interface FitResult {
  count: number;
  /** PSNR in dB. */
  likeness: number;
}

const PIECE_SWATCHES = 2 ** 14;
const LAST_RATE = 0.05;
/** Multiples of these spread the picture's shifts evenly over a square. */
const SHIFT_STRIDES = [0.7548777, 0.5698403];
const BEST_LIKENESS = 99;

/** The median width of a pixel at what the views look at. */
function usualPixel(truths: Truth[]): number {
  const pixels = Float64Array.from(
    truths,
    ({ orbit, side }) => (2 * orbit.distance * slopeOf(orbit.fieldOfView)) / side,
  );
  return pixels.sort()[truths.length >> 1];
}

function bySight({ count, values }: SwatchRows): { seen: number[]; unseen: number[] } {
  const [seen, unseen]: number[][] = [[], []];
  for (let index = 0; index < count; index++) (values[index * SWATCH_FLOATS + FIELD.steps] ? seen : unseen).push(index);
  return { seen, unseen };
}

async function likenessOf(fitter: Fitter, checks: Truth[]): Promise<number> {
  let [squaredError, covered] = [0, 0];
  for (const check of checks) {
    const agreement = await fitter.measure(check);
    // As if all were drawn at one size, so that a close view counts no more for having more pixels.
    squaredError += agreement.squaredError / check.side ** 2;
    covered += Math.max(1, agreement.covered) / check.side ** 2;
  }
  return Math.min(BEST_LIKENESS, -10 * Math.log10(squaredError / covered));
}

async function sendSwatches({ count, values, harmonics }: SwatchRows, gpu: Gpu<FitPiece>): Promise<void> {
  for (let first = 0; first < count; first += PIECE_SWATCHES) {
    const end = Math.min(count, first + PIECE_SWATCHES);
    await gpu.send({
      first,
      count: end - first,
      values: values.subarray(first * SWATCH_FLOATS, end * SWATCH_FLOATS),
      harmonics: harmonics?.subarray(first * HARMONICS_VALUES, end * HARMONICS_VALUES) ?? null,
    });
  }
}

async function fitTo(truths: Truth[], checks: Truth[], request: FitRequest, gpu: Gpu<FitPiece>): Promise<FitResult> {
  const { truth, start = truth, most, coefficients, rounds, solidOpacity } = request;
  const opacities = opacitiesOf(start);
  const seeds = highest(opacities, Math.min(MOST_SWATCHES, request.seeds));
  const rows = blankRows(Math.max(most, seeds.length), coefficients > 0);
  addSeeds(rows, start, seeds, usualPixel(truths));
  using fitter = await gpu.checked(() => new Fitter(gpu, rows, coefficients));
  await fitter.upload();

  const errors = truths.map(() => 0);
  let step = 0;
  for (let round = 0; round < rounds; round++) {
    const visits = round === 0 ? [...truths.keys()] : planVisits(errors, round);
    for (const [turn, view] of visits.entries()) {
      const left = 1 - (round + turn / visits.length) / rounds;
      const shift = SHIFT_STRIDES.map((stride) => 2 * ((step * stride) % 1) - 1);
      const { squaredError } = await fitter.adjust(truths[view], shift, LAST_RATE + (1 - LAST_RATE) * left);
      errors[view] = squaredError * truths[view].weight;
      step++;
    }
    // The later half of the rounds lets the swatches settle.
    if (2 * round >= rounds) continue;
    await fitter.download();
    const { seen, unseen } = bySight(rows);
    const isSolid = (index: number): boolean => opacities[seeds[index]] >= solidOpacity;
    regroup(rows, round === 0 ? exposedOf(rows, unseen.filter(isSolid), seen) : unseen, most);
    await fitter.upload();
  }
  await fitter.download();
  await sendSwatches(rows, gpu);
  return { count: rows.count, likeness: await likenessOf(fitter, checks) };
}

export async function run(request: FitRequest, gpu: Gpu<FitPiece>): Promise<FitResult> {
  const { truth, views, checks } = request;
  const truths = await drawTruths(gpu, truth, [...views, ...checks]);
  return fitTo(truths.slice(0, views.length), truths.slice(views.length), request, gpu);
}
