import * as z from 'zod/mini';
import { type KindOptions, noOptions, option, optional, path, positive } from './fields.ts';
import { pictureOutputs } from './picture.ts';
import { stagedTrails } from './trails.ts';
import { frame } from './worlds.ts';

function hasFactor(rule: string): boolean {
  const colon = rule.lastIndexOf(':');
  const factor = Number(rule.slice(colon + 1));
  return colon > 0 && factor > 0 && factor < Infinity;
}

const stretchRule = z
  .string()
  .check(z.refine(hasFactor, 'Expected HINGE:FACTOR with a factor above 0, such as "Skirt_*:1.5"'));
const textureRule = z.string().check(z.regex(/^.+=.+$/, 'Expected NAME=IMAGE, such as "Hair=blue.png"'));

const job = z.strictObject({
  prefab: optional(z.string(), 'Which prefab of a .unitypackage to take: its name, or the end of its path.'),
  pose: optional(path, 'A prefab whose bone transforms the model takes.'),
  stretch: optional(
    z.union([stretchRule, z.array(stretchRule), z.record(z.string(), positive)]),
    'HINGE:FACTOR lengthens the bones below each bone that HINGE matches. "*" is a wildcard, and the last match wins.',
  ),
  materialTextures: optional(
    z.union([textureRule, z.array(textureRule), z.record(z.string(), path)]),
    'Images that replace the textures of the named materials.',
  ),
});

const staging = z.strictObject({
  world: optional(path, 'A Unity scene, prefab or project in which pictures show the model, at the spawn.'),
  frame,
  trails: stagedTrails,
});

export type ModelStaging = z.output<typeof staging>;
export type ModelJobOptions = z.output<typeof job>;

const dmi = z.strictObject({
  up: option(z.enum(['z', 'y']), 'z', "The image's up axis. The importer's stock prefab expects z."),
  version: optional(
    z.literal([2, 3]),
    '2 writes an image for each material, which the released importer reads. By default, several materials share one image of version 3.',
  ),
});

const unitymesh = z.strictObject({
  triangles: option(z.boolean(), false, 'Also writes chunk 3, the triangles as one list, unless there are colours.'),
});

export type DmiOptions = z.output<typeof dmi>;
export type UnityMeshOptions = z.output<typeof unitymesh>;

export const models = {
  job,
  staging,
  outputs: { ...pictureOutputs({}), dmi, unitymesh, unitymodel: noOptions, glb: noOptions },
} satisfies KindOptions;
