import type { Gaussians } from '../../data/splat/gaussians.ts';
import { slopeOf } from '../camera.ts';
import type { Gpu } from '../gpu/job.ts';
import { Fitter } from './fitter.ts';
import { exposedOf, regroup } from './regroup.ts';
import { chooseSeeds, opacityOf, swatchesOf } from './seeds.ts';
import { FIELD, MOST_SWATCHES, SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';
import { drawTruths, type Truth, type View } from './truths.ts';

export interface FitRequest {
  truth: Gaussians & { antialiased?: boolean };
  /** What the swatches start from, if not the truth itself. */
  start?: Gaussians;
  most: number;
  /** A splat this opaque stays as a swatch where no view saw its place. */
  solidOpacity: number;
  /** Harmonics a colour: 0, 3, 8 or 15. */
  coefficients: number;
  views: View[];
  /** Other views, for the likeness. */
  checks: View[];
}

export interface FitResult {
  swatches: SwatchRows;
  /** PSNR in dB. */
  likeness: number;
}

const LAST_RATE = 0.05;
const CALM_ROUNDS = 2;
const SPLIT_SHARE = 0.25;
const SEEDS_PER_SWATCH = 1.2;
const ROUNDS = 5;

export async function run(request: FitRequest, gpu: Gpu): Promise<FitResult> {
  const { truth, views, checks } = request;
  const truths = await drawTruths(gpu, truth, [...views, ...checks]);
  return fitTo(truths, request, gpu);
}

export async function fitTo(all: Truth[], request: FitRequest, gpu: Gpu): Promise<FitResult> {
  const { truth, start = truth, most, coefficients, views, solidOpacity } = request;
  const [truths, checks] = [all.slice(0, views.length), all.slice(views.length)];
  const seeds = chooseSeeds(start, Math.min(MOST_SWATCHES, Math.round(most * SEEDS_PER_SWATCH)));
  const side = Math.max(...all.map((view) => view.side));
  const fitter = await gpu.checked(() => new Fitter(gpu, Math.max(most, seeds.length), side, coefficients));
  const pixel = truths
    .map(({ orbit, side }) => (2 * orbit.distance * slopeOf(orbit.fieldOfView)) / side)
    .sort((a, b) => a - b)[truths.length >> 1];
  fitter.write(swatchesOf(start, seeds, pixel, coefficients > 0));

  async function likeness(of: Truth[]): Promise<number> {
    let [squaredError, covered] = [0, 0];
    for (const check of of) {
      const agreement = await fitter.measure(check);
      squaredError += agreement.squaredError;
      covered += agreement.covered;
    }
    return -10 * Math.log10(squaredError / covered);
  }

  let step = 0;
  for (let round = 0; round < ROUNDS; round++) {
    for (const view of truths) {
      const progress = step++ / (ROUNDS * truths.length);
      const shift = [0.7548777, 0.5698403].map((stride) => 2 * ((step * stride) % 1) - 1);
      await fitter.adjust(view, shift, 1 - (1 - LAST_RATE) * progress);
    }
    if (round >= ROUNDS - CALM_ROUNDS) continue;
    const rows = await fitter.read();
    const [seen, unseen]: number[][] = [[], []];
    for (let index = 0; index < rows.count; index++) {
      if (rows.values[index * SWATCH_FLOATS + FIELD.steps] > 0) seen.push(index);
      else if (round > 0 || opacityOf(start, seeds[index]) >= solidOpacity) unseen.push(index);
    }
    const reserves = round === 0 ? exposedOf(rows, unseen, seen) : unseen;
    fitter.write(regroup(rows, reserves, most, Math.round(SPLIT_SHARE * (most - reserves.length))));
  }
  return { swatches: await fitter.read(), likeness: await likeness(checks) };
}
