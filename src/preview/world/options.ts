import * as z from 'zod/mini';
import { optional, path } from '../../core/options.ts';
import { stagedTrails } from '../../data/trail/options.ts';

const frame = optional(
  z.enum(['avatar', 'world']),
  'What a picture of a world holds: the avatar at the spawn (the default when there is one), or the whole world.',
);

export const worldStaging = z.strictObject({
  avatar: optional(path, 'A model, prefab or .unitypackage that pictures show at the spawn.'),
  frame,
  trails: stagedTrails,
});

export const modelStaging = z.strictObject({
  world: optional(path, 'A Unity scene, prefab or project in which pictures show the model, at the spawn.'),
  frame,
  trails: stagedTrails,
});

export type WorldStaging = z.output<typeof worldStaging>;
export type ModelStaging = z.output<typeof modelStaging>;
