import * as z from 'zod/mini';
import { type KindOptions, optional, path } from './fields.ts';
import { pictureOutputs } from './picture.ts';
import { stagedTrails } from './trails.ts';

export const frame = optional(
  z.enum(['avatar', 'world']),
  'What a picture of a world holds: the avatar at the spawn (the default when there is one), or the whole world.',
);

const job = z.strictObject({
  scene: optional(
    z.string(),
    'Which scene of a project folder or .unitypackage to take: its name, or the end of its path.',
  ),
});

const staging = z.strictObject({
  avatar: optional(path, 'A model, prefab or .unitypackage that pictures show at the spawn.'),
  frame,
  trails: stagedTrails,
});

export type WorldJobOptions = z.output<typeof job>;
export type WorldStaging = z.output<typeof staging>;

export const worlds = {
  job,
  staging,
  outputs: { ...pictureOutputs({}) },
} satisfies KindOptions;
