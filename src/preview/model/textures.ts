import type { ReadContext } from '../../core/context.ts';
import { clamp } from '../../core/numbers.ts';
import type { ImageSource } from '../../data/model/model.ts';
import { readImage, warnOfImage } from '../../files/images.ts';
import { decodeImage } from '../../formats/image/decode.ts';
import { readImageHeader } from '../../formats/image/header.ts';
import type { SceneTexture } from '../../render/mesh-scene.ts';

const LEAST_SIDE = 64;
const RENDERER_MAX_SIDE = 4096;
/** All the textures of a model or a world, in texels: 256 MB. Past it, the largest are made smaller. */
const MOST_TEXELS = 2 ** 26;

/** `side` is what a square image would need. The result is the nearest halving of the image. */
async function loadTexture(
  image: ImageSource,
  side: number,
  maxSide: number,
  context: ReadContext,
): Promise<SceneTexture | null> {
  const found = readImage(image, context);
  if (!found) return null;
  const { width = 1, height = 1 } = readImageHeader(found.bytes) ?? {};
  const longSide = side * Math.sqrt(Math.max(width / height, height / width));
  const limit = clamp(longSide * Math.SQRT2, LEAST_SIDE, maxSide);
  const onFlaw = (cause: string): void =>
    context.warn(
      'flawed-texture',
      `The texture "${found.name}" may be damaged (${cause}). Check it, and save it again.`,
    );
  try {
    return await context.stage('decode', () => decodeImage(found.bytes, limit, onFlaw));
  } catch (error) {
    return warnOfImage(found.name, error, context);
  }
}

/** Decodes each image at the side that it needs, one at a time. One that fails is null, after a warning. */
export async function loadTextures(
  sides: Map<ImageSource, number>,
  context: ReadContext,
): Promise<Map<ImageSource, SceneTexture | null>> {
  const texelsUpTo = (most: number): number =>
    [...sides.values()].reduce((sum, side) => sum + Math.min(side * Math.SQRT2, most) ** 2, 0);
  let maxSide = RENDERER_MAX_SIDE;
  while (maxSide > 1 && texelsUpTo(maxSide) > MOST_TEXELS) maxSide /= 2;
  const textures = new Map<ImageSource, SceneTexture | null>();
  for (const [image, side] of sides) textures.set(image, await loadTexture(image, side, maxSide, context));
  return textures;
}
