import * as z from 'zod/mini';
import { between, option, optional, path, positive, vector, wholeBetween } from '../../core/options.ts';

const COLOR_HINT = 'Expected a colour in quotes, such as "#ff8800"';
const color = z.string(COLOR_HINT).check(z.regex(/^#?[0-9a-fA-F]{6}$/, COLOR_HINT));
const colors = z.array(color).check(z.minLength(2), z.maxLength(256));

const gradient = z.strictObject({
  colors,
  mode: option(z.enum(['stroke', 'wave']), 'stroke', "Once along each stroke, or to and fro in VRCMarker's sine wave."),
  period: optional(between(1, 1e9), "The wave's `_GradientPeriod`; 200 by default, a cycle in 180 points."),
});

const amountUpTo = (most: number): z.ZodMiniType<number | boolean> => z.union([between(0, most), z.boolean()]);

export const trailJob = z.strictObject({
  width: optional(positive, "The whole width of every line, in metres. By default each stroke's own, times `scale`."),
  color: optional(color, 'One colour for every stroke.'),
  gradient: optional(z.union([colors, gradient]), 'Evenly spaced colours for every stroke. It overrides `color`.'),
  emission: option(between(0, 100), 1, 'Multiplies the colours. Above 1 they glow in a world that has bloom.'),
  scale: option(positive, 1, 'Scales the drawing about the origin, first.'),
  rotate: option(vector, [0, 0, 0], "Degrees about x, y and z, as in Unity's Transform; second."),
  translate: option(vector, [0, 0, 0], "Metres along Unity's axes; third."),
  smooth: option(amountUpTo(100), false, 'Passes of smoothing; true is 2.'),
  minDistance: option(amountUpTo(1000), false, 'Drops points nearer than this to the last, in metres; true is 0.0025.'),
  simplify: option(amountUpTo(1000), false, 'Drops points this near to a straight line, in metres; true is 0.001.'),
  export: optional(wholeBetween(1, 1e6), 'Which export of a VRChat log to use, from 1. By default the last.'),
});

/** A bare path stands for that file with every option at its default. */
const placed = z.extend(trailJob, { file: path });
const placedDrawing = z.union([
  z.pipe(
    z.pipe(
      path,
      z.transform((file): z.input<typeof placed> => ({ file })),
    ),
    placed,
  ),
  placed,
]);

/** The `trails` option of model and world pictures. */
export const stagedTrails = optional(
  z.union([placedDrawing, z.array(placedDrawing)]),
  'Drawings to show in place: a stroke file, `{ file, ... }` with the options of a trails job, or a list of either.',
);

export type TrailJobOptions = z.output<typeof trailJob>;
export type StagedTrails = z.output<typeof stagedTrails>;
