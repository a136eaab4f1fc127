import * as z from 'zod/mini';
import { between, optional, positive, vector, wholeBetween } from '../core/options.ts';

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

export const splatJob = z.strictObject({
  up: optional(
    z.enum(['auto', 'x', 'y', 'z', '+x', '+y', '+z', '-x', '-y', '-z']),
    "The file's own axis that points up. By default auto: the format's, unless the splats clearly say otherwise.",
  ),
  removeFloaters: optional(z.boolean(), 'Drops isolated blobs and haze, and keeps the subject, its scenery and a sky.'),
  mirror: optional(z.enum(['x', 'y', 'z']), 'Mirrors the upright capture along this axis: x swaps left and right.'),
  place: optional(z.boolean(), 'Levels the floor, centres the subject and stands it on y = 0.'),
  height: optional(positive, 'Scales the capture so that its subject is this many metres tall.'),
  scale: optional(positive, 'Enlarges by this factor, about the origin.'),
  rotate: optional(vector, 'Degrees about x (right), then y (up), then z (toward the viewer), after scale.'),
  translate: optional(vector, 'Moves right, up and toward the viewer, after rotate.'),
  crop: optional(crop, 'Keeps a box { min, max } or a sphere { center, radius }, in the same axes, after translate.'),
  maxSplats: optional(z.int().check(z.gte(1)), 'Merges neighbouring splats until at most this many are left.'),
  shDegree: optional(wholeBetween(0, 3), 'Drops the harmonics above this degree.'),
  minOpacity: optional(
    between(0, 1),
    'Drops fainter splats. By default 0.3 for swatches, and 0 for ply, spz and splat.',
  ),
});

export type SplatJobOptions = z.output<typeof splatJob>;
