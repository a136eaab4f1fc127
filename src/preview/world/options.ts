import * as z from 'zod/mini';
import { optional, path } from '../../core/options.ts';
import { stagedTrails } from '../../data/trail/options.ts';

const frame = optional(
  z.enum(['avatar', 'world']),
  'What a picture of a world holds: the avatar at the spawn (the default when there is one), or the whole world.',
);

const cutaway = optional(
  z.boolean(),
  'Leaves out the ceiling and the near walls that would hide a room. It is on unless the picture has an `eye`.',
);

export const scene = optional(
  z.string(),
  'Which scene of a project folder or .unitypackage to take: its name, or the end of its path.',
);

export const worldStaging = z.strictObject({
  avatar: optional(path, 'A model, prefab or .unitypackage that pictures show at the spawn.'),
  frame,
  cutaway,
  trails: stagedTrails,
});

export const modelStaging = z.strictObject({
  world: optional(path, 'A Unity scene, prefab or project in which pictures show the model, at the spawn.'),
  scene,
  frame,
  cutaway,
  trails: stagedTrails,
});

export type WorldStaging = z.output<typeof worldStaging>;
export type ModelStaging = z.output<typeof modelStaging>;
