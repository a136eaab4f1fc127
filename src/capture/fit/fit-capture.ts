import type { OutputContext, ReadContext } from '../../core/context.ts';
import { keyOf } from '../../core/key-of.ts';
import { gaussiansOf } from '../../data/splat/gaussians.ts';
import { type Capture, coefficientCount } from '../../data/splat/source.ts';
import { MOST_SWATCHES } from '../../render/fit/swatch-rows.ts';
import { type GpuLine, runOnGpu } from '../../render/gpu/client.ts';
import { subjectOf } from '../subject/subject.ts';
import { requireSwatches } from '../swatch/shared-pass.ts';
import { readSwatches } from '../swatch/swatches.ts';
import { swatchCapture } from './swatch-capture.ts';
import { chooseViews } from './views.ts';

const [FITTED_VIEWS, CHECKED_VIEWS] = [96, 12];

export interface FitOptions {
  /** A limit on the swatches. There are never more than without the fit. */
  most?: number;
  harmonics: boolean;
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

async function fit(capture: Capture, options: FitOptions, context: ReadContext, line: GpuLine): Promise<Fitted> {
  const { count, minOpacity } = await unfitted(capture, context);
  const most = Math.min(count, MOST_SWATCHES, options.most ?? Infinity);
  const shDegree = options.harmonics ? capture.shDegree : 0;
  const gaussians = await gaussiansOf(capture, context);
  const subject = await subjectOf(capture, context);
  const { swatches, likeness } = await runOnGpu(line, 'fit', {
    truth: { ...gaussians, antialiased: capture.antialiased },
    most,
    solidOpacity: minOpacity,
    coefficients: coefficientCount(shDegree),
    views: chooseViews(gaussians, subject, FITTED_VIEWS, 0),
    checks: chooseViews(gaussians, subject, CHECKED_VIEWS, 1),
  });
  return { capture: swatchCapture(swatches, shDegree), likeness: Number(likeness.toFixed(1)) };
}

/** Swatches that look as like the capture as they can, made on the GPU, once for all of an asset's outputs. */
export function fitCapture(capture: Capture, options: FitOptions, context: OutputContext): Promise<Fitted> {
  const key = `fit ${keyOf(capture)} ${options.most} ${options.harmonics && capture.shDegree > 0}`;
  return context.once(key, (reading) => fit(capture, options, reading, context));
}
