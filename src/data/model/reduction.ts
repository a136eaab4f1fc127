import * as z from 'zod/mini';
import { optional, wholeBetween } from '../../core/options.ts';

/** The job options that make a model's mesh outputs smaller. */
export const reduction = z.strictObject({
  maxTriangles: optional(z.int().check(z.gte(1)), 'Simplifies the mesh outputs to at most this many triangles.'),
  maxTexture: optional(wholeBetween(16, 16384), "The longest side of the mesh outputs' textures, in pixels."),
  mergeMaterials: optional(
    z.boolean(),
    'Joins the meshes, and packs their textures and flat colours into one sheet for each alpha mode.',
  ),
});

export type Reduction = z.output<typeof reduction>;
