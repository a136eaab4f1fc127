import * as z from 'zod/mini';
import { between, optional, path, positive } from '../core/options.ts';
import { reduction } from '../data/model/reduction.ts';

function hasFactor(rule: string): boolean {
  const colon = rule.lastIndexOf(':');
  const factor = Number(rule.slice(colon + 1));
  return colon > 0 && factor > 0 && factor < Infinity;
}

const stretchRule = z
  .string()
  .check(z.refine(hasFactor, 'Expected HINGE:FACTOR with a factor above 0, such as "Skirt_*:1.5"'));
const textureRule = z.string().check(z.regex(/^.+=.+$/, 'Expected NAME=IMAGE, such as "Hair=blue.png"'));

const axis = z.enum(['x', 'y', 'z', '+x', '+y', '+z', '-x', '-y', '-z']);

/** A job has these, and so has a portrait. */
export const poseOptions = z.strictObject({
  pose: optional(
    path,
    '"relaxed", "saved", a prefab whose bone transforms the model takes, or an FBX or glTF clip of any humanoid.',
  ),
  poseClip: optional(z.string(), "Which of the pose file's clips to take; its first by default."),
  poseTime: optional(z.number().check(z.gte(0)), 'The moment of that clip, in seconds; 0 by default.'),
  expression: optional(
    z.union([z.string(), z.array(z.string()), z.record(z.string(), between(0, 1))]),
    'A VRM preset such as "happy", or blend shapes by name. A map gives each a weight from 0 to 1.',
  ),
});

export type PoseOptions = z.output<typeof poseOptions>;

export const avatarOptions = z.strictObject({
  prefab: optional(z.string(), 'Takes one avatar of a package, project or scene: its name, or the end of its path.'),
  up: optional(axis, "The file's axis that points up, in place of the guess."),
  facing: optional(axis, "The file's axis that the model faces along, in place of the guess."),
  ...poseOptions.shape,
  stretch: optional(
    z.union([stretchRule, z.array(stretchRule), z.record(z.string(), positive)]),
    'HINGE:FACTOR lengthens the bones below each bone that HINGE matches. "*" is a wildcard, and the last match wins.',
  ),
  materialTextures: optional(
    z.union([textureRule, z.array(textureRule), z.record(z.string(), path)]),
    'Images that replace the textures of the named materials.',
  ),
  ...reduction.shape,
});

export type AvatarOptions = z.output<typeof avatarOptions>;
