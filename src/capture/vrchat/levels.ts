import type { OutputContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { formatSize, parseSize } from '../../core/sizes.ts';
import type { Capture } from '../../data/splat/source.ts';
import type { Platform } from '../../formats/vrchat/names.ts';
import { colliderOf } from './collider/collider.ts';
import { gaussianLevel } from './gaussians.ts';
import type { MadeLevel } from './level.ts';
import { mergedLevelsOf, type Recipe, recipeFor, type VrchatOptions } from './options.ts';
import { swatchLevel } from './swatches.ts';

const LEVEL_RATIO = 4;
/** Fewer splats show nothing worth drawing. */
const LEAST_SPLATS = 64;
/** The estimate may be this much too low, and a fit makes the data a little harder to pack. */
const ROOM = { final: 0.95, beforeFit: 0.9 };

export const downloadOf = (levels: MadeLevel[]): number => levels.reduce((sum, level) => sum + level.downloadBytes, 0);

async function makeLevels(
  capture: Capture,
  recipe: Recipe,
  merged: number,
  context: OutputContext,
): Promise<MadeLevel[]> {
  const make = recipe.look === 'gaussian' ? gaussianLevel : swatchLevel;
  const levels = [await make(capture, recipe, context)];
  while (levels.length <= merged) {
    const most = Math.floor(levels[levels.length - 1].count / LEVEL_RATIO);
    if (most < LEAST_SPLATS) break;
    levels.push(await make(capture, { ...recipe, most }, context));
  }
  return levels;
}

/** A platform's levels of detail, the finest first, within `maxDownload`. */
export async function levelsFor(
  capture: Capture,
  platform: Platform,
  options: VrchatOptions,
  context: OutputContext,
): Promise<MadeLevel[]> {
  const recipe = recipeFor(platform, options);
  const merged = mergedLevelsOf(options);
  if (!options.maxDownload) return makeLevels(capture, recipe, merged, context);

  const colliderBytes = (options.collider && (await colliderOf(capture, context))?.downloadBytes) || 0;
  const allowed = (parseSize(options.maxDownload) ?? 0) - colliderBytes;
  // The count is found without the fit, which is slow.
  for (let { most } = recipe, fit = false; ; ) {
    const levels = await makeLevels(capture, { ...recipe, most, fit }, merged, context);
    const excess = downloadOf(levels) / (allowed * (fit === recipe.fit ? ROOM.final : ROOM.beforeFit));
    if (excess > 0 && excess <= 1) {
      if (fit === recipe.fit) return levels;
      // A fit may make more swatches than there were.
      most = Math.min(most, Math.floor(levels[0].count / excess));
      fit = true;
      continue;
    }
    most = Math.floor((0.98 * levels[0].count) / excess);
    if (most >= LEAST_SPLATS) continue;
    const beside = colliderBytes > 0 ? ` beside its collider of ${formatSize(colliderBytes)}` : '';
    throw new AssetError(
      'download-too-small',
      `No capture fits in ${options.maxDownload}${beside}. Raise maxDownload.`,
    );
  }
}
