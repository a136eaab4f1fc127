import * as z from 'zod/mini';
import {
  between,
  type KindOptions,
  noOptions,
  option,
  optional,
  path,
  positive,
  vector,
  wholeBetween,
} from './fields.ts';
import { pictureOutputs } from './picture.ts';

const crop = z
  .strictObject({
    min: z.optional(vector),
    max: z.optional(vector),
    center: z.optional(vector),
    radius: z.optional(positive),
  })
  .check(
    z.refine(
      ({ min, max, center, radius }) => radius || (!center && (min || max)),
      'needs min and max, or center and radius.',
    ),
    z.refine(
      ({ min, max }) => !min || !max || min.every((least, axis) => least <= max[axis]),
      'has a min above its max.',
    ),
  );

const job = z.strictObject({
  up: optional(
    z.enum(['x', 'y', 'z', '+x', '+y', '+z', '-x', '-y', '-z']),
    "The file's own axis that points up. By default the format's: -y for PLY, y for SPZ and GLB.",
  ),
  scale: optional(positive, 'Enlarges by this factor, about the origin.'),
  rotate: optional(vector, 'Degrees about x (right), then y (up), then z (toward the viewer), after scale.'),
  translate: optional(vector, 'Moves right, up and toward the viewer, after rotate.'),
  crop: optional(crop, 'Keeps a box { min, max } or a sphere { center, radius }, in the same axes, after translate.'),
  maxSplats: optional(z.int().check(z.gte(1)), 'Keeps at most this many: those with the most opacity times area.'),
  shDegree: optional(wholeBetween(0, 3), 'Drops the harmonics above this degree.'),
  minOpacity: optional(
    between(0, 1),
    'Drops fainter splats. By default 0.3 for swatches, and 0 for ply, spz and splat.',
  ),
});

export type SplatJobOptions = z.output<typeof job>;

/** What pictures and the material have in common. */
const look = {
  style: optional(z.enum(['swatch', 'brush', 'obeloid']), 'How a splat is drawn; swatch by default.'),
  brush: optional(path, 'Your own brush: an upright red stroke on white. It selects the brush style.'),
  brightness: option(positive, 1, 'Multiplies the colours.'),
  gamma: option(positive, 1, 'Raises the colours to this power.'),
  emission: option(z.number().check(z.gte(0)), 0.16, 'How much the colours glow without light.'),
};

const picture = z.strictObject(look);

export type SplatPictureOptions = z.output<typeof picture>;

const slapsplat = z.strictObject({
  ...look,
  sh: option(z.boolean(), false, 'Keeps the colour that changes with the view. It more than doubles the download.'),
  compact: option(z.boolean(), false, 'Orders the data for a download about a third smaller.'),
  shader: optional(z.enum(['stock', 'static']), "slapsplat's own, or a still one. Static if compact, or else stock."),
  unitypackage: option(z.boolean(), false, 'Writes one file to import, in place of loose assets.'),
});

export type SlapsplatOptions = z.output<typeof slapsplat>;

export const splats = {
  job,
  staging: z.strictObject({}),
  outputs: {
    slapsplat,
    quads: noOptions,
    ply: noOptions,
    spz: noOptions,
    splat: noOptions,
    ...pictureOutputs(picture.shape),
  },
} satisfies KindOptions;
