import * as z from 'zod/mini';
import { optional, path, positive } from '../core/options.ts';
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

export const avatarOptions = z.strictObject({
  ...reduction.shape,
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

export type AvatarOptions = z.output<typeof avatarOptions>;
