import type { OutputContext, ReadContext } from '../../core/context.ts';
import { keyOf } from '../../core/key-of.ts';
import { clamp } from '../../core/numbers.ts';
import { gaussiansOf } from '../../data/splat/gaussians.ts';
import {
  type Capture,
  coefficientCount,
  memorySource,
  plainLayout,
  withoutHarmonics,
} from '../../data/splat/source.ts';
import { tableSource } from '../../data/splat/table.ts';
import type { FitRequest } from '../../render/fit/job.ts';
import { MOST_SWATCHES } from '../../render/fit/swatch-rows.ts';
import { type GpuLine, runOnGpu } from '../../render/gpu/client.ts';
import { subjectOf } from '../subject/subject.ts';
import { requireSwatches } from '../swatch/shared-pass.ts';
import { readSwatches } from '../swatch/swatches.ts';
import { thinSplats } from '../thin.ts';
import { writeAsSplats } from './as-splats.ts';
import { chooseViews } from './views.ts';

/** A small capture is learnt from fewer views: as many as the root of its count. */
const [LEAST_VIEWS, MOST_VIEWS] = [24, 112];
const CHECKS = 12;
/** Rounds times swatches, for each splat of the capture, so that the time follows the capture's size. */
const WORK_PER_SPLAT = 2.8;
const [LEAST_ROUNDS, MOST_ROUNDS] = [6, 9];
/** An object's faint splats hold much of its detail. A place's are haze, which would hang in the air as specks. */
const SEEDS_PER_SWATCH = 1.5;
/** Splitting further than this gains little. */
const MOST_SWATCHES_PER_SPLAT = 2;

export interface FitOptions {
  /** A limit on the swatches. By default it is as many as there are without the fit. */
  most?: number;
  /** Of the swatches' harmonics, whatever the capture's. */
  shDegree: number;
}

export interface Fitted {
  /** Flat, opaque splats, which pack into the fitted swatches as any capture does. */
  capture: Capture;
  /** PSNR in dB against the source's Gaussians, from views that the fit did not use. */
  likeness: number;
}

/** What a capture gives without the fit. */
async function unfitted(capture: Capture, context: ReadContext): Promise<{ count: number; minOpacity: number }> {
  using swatches = await readSwatches(capture, { harmonics: false, rotations: false }, context);
  requireSwatches(swatches);
  return { count: swatches.count, minOpacity: swatches.minOpacity };
}

async function requestFor(capture: Capture, options: FitOptions, context: ReadContext): Promise<FitRequest> {
  const solid = await unfitted(capture, context);
  const gaussians = await gaussiansOf(capture, context);
  const most = Math.min(options.most ?? solid.count, MOST_SWATCHES_PER_SPLAT * gaussians.count, MOST_SWATCHES);
  const startsFrom = options.shDegree > 0 ? capture : withoutHarmonics(capture);
  // Merged splats still cover every surface, which the most opaque few would not.
  const merged = most < solid.count ? await thinSplats(startsFrom, most, 0, context) : null;
  const subject = await subjectOf(capture, context);
  const rounds = (WORK_PER_SPLAT * gaussians.count) / Math.min(most, solid.count);
  return {
    truth: { ...gaussians, antialiased: capture.antialiased },
    start: merged ? await gaussiansOf(tableSource(merged), context) : undefined,
    seeds: subject?.kind === 'object' ? Math.ceil(SEEDS_PER_SWATCH * most) : solid.count,
    most,
    solidOpacity: solid.minOpacity,
    coefficients: coefficientCount(options.shDegree),
    rounds: clamp(Math.round(rounds), LEAST_ROUNDS, MOST_ROUNDS),
    views: chooseViews(gaussians, subject, clamp(Math.round(Math.sqrt(gaussians.count)), LEAST_VIEWS, MOST_VIEWS), 0),
    checks: chooseViews(gaussians, subject, CHECKS, 1),
  };
}

async function fit(capture: Capture, options: FitOptions, context: ReadContext, line: GpuLine): Promise<Fitted> {
  const request = await requestFor(capture, options, context);
  const { shDegree } = options;
  const { stride } = plainLayout(shDegree);
  const rows = new Float32Array(request.most * stride);
  const { count, likeness } = await runOnGpu(line, 'fit', request, (piece) =>
    writeAsSplats(piece, shDegree, rows.subarray(piece.first * stride)),
  );
  const fitted = memorySource(rows.subarray(0, count * stride), shDegree);
  return { capture: { ...fitted, minOpacity: 0 }, likeness: Number(likeness.toFixed(1)) };
}

/** Swatches that look as like the capture as they can, made on the GPU, once for all of an asset's outputs. */
export function fitCapture(capture: Capture, options: FitOptions, context: OutputContext): Promise<Fitted> {
  const key = `fit ${keyOf(capture)} ${options.most} ${options.shDegree}`;
  return context.once(key, (reading) => fit(capture, options, reading, context));
}
