import * as z from 'zod/mini';
import { option, optional, size, wholeBetween } from '../../core/options.ts';
import { LOOKS, type Look, PLATFORMS, type Platform } from '../../formats/vrchat/names.ts';

/** More are merged. The textures of so many are still within Unity's largest. */
export const MOST_SPLATS = 4_000_000;
/** A splat is one triangle, and VRChat advises 250,000 for a whole world on Android. */
const QUEST_SPLATS = 125_000;
const MOST_LODS = 4;
const USUAL_LODS = 2;

const look = z.enum(LOOKS);

export const vrchatOptions = z.strictObject({
  platforms: option(
    z.pipe(
      z.union([z.enum(PLATFORMS), z.array(z.enum(PLATFORMS)).check(z.minLength(1))]),
      z.transform((given) => [...new Set([given].flat())]),
    ),
    [...PLATFORMS],
    'Which prefabs to write: pc, quest or both. Pictures show the first.',
  ),
  look: optional(
    z.union([look, z.strictObject({ pc: z.optional(look), quest: z.optional(look) })]),
    'Blended Gaussians or opaque swatches, for both platforms or for each. By default gaussian on PC and swatch on Quest.',
  ),
  maxDownload: optional(size, 'Merges splats until the capture adds no more than this to a download, such as 20MB.'),
  questSplats: option(wholeBetween(1, MOST_SPLATS), QUEST_SPLATS, 'The most splats on Quest. Each is one triangle.'),
  sh: optional(z.boolean(), 'Keeps the colour that changes with the view. By default on PC, and not on Quest.'),
  fit: option(z.boolean(), true, 'Fits the splats to look like the capture. Turn it off for a quick, rough build.'),
  collider: option(z.boolean(), false, 'Adds a mesh collider of floors, walls and solid things.'),
  lods: option(
    z.union([z.boolean(), wholeBetween(0, MOST_LODS)]),
    false,
    `How many merged levels to add for far views, each a quarter of the last. True gives ${USUAL_LODS}.`,
  ),
  unitypackage: option(z.boolean(), false, 'Writes one file to import, in place of loose assets.'),
});

export type VrchatOptions = z.output<typeof vrchatOptions>;

/** What one platform's splats are made by. */
export interface Recipe {
  look: Look;
  most: number;
  harmonics: boolean;
  fit: boolean;
}

export function recipeFor(platform: Platform, options: Partial<VrchatOptions>): Recipe {
  const { look: looks, questSplats = QUEST_SPLATS, sh = platform === 'pc', fit = true } = options;
  const chosen = typeof looks === 'object' ? looks[platform] : looks;
  const isPc = platform === 'pc';
  return { look: chosen ?? (isPc ? 'gaussian' : 'swatch'), most: isPc ? MOST_SPLATS : questSplats, harmonics: sh, fit };
}

export const mergedLevelsOf = ({ lods }: VrchatOptions): number => (lods === true ? USUAL_LODS : Number(lods));
