import { posix } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { withForwardSlashes } from '../core/paths.ts';
import type { ImageSource, Material } from '../data/model/model.ts';
import { findImageFile } from './find-file.ts';

/** An image that has been found, still encoded. */
export interface FoundImage {
  /** As messages show it. */
  name: string;
  bytes: Uint8Array;
}

export const imagesOf = ({ texture, otherImages = [] }: Material): ImageSource[] =>
  texture ? [texture.image, ...otherImages] : otherImages;

/** Where an image that is not embedded lies on the disk, if anywhere. */
export function locateImage({ names, folder }: ImageSource, context: ReadContext): string | undefined {
  return findImageFile(names, folder ?? posix.dirname(withForwardSlashes(names[0] ?? '')), context);
}

/** Says that a texture's materials keep their flat colour because of `error`. Faults of ours are thrown on. */
export function warnOfImage(name: string, error: unknown, context: ReadContext): null {
  if (!(error instanceof AssetError)) throw error;
  context.warn('bad-texture', `The texture "${name}" is left out, and a flat colour is used. ${error.message}`);
  return null;
}

/** An image's bytes, from the model or from near it. Null after a warning that names it. */
export function readImage(image: ImageSource, context: ReadContext): FoundImage | null {
  const name = image.names[0] ?? 'unnamed';
  if (image.bytes) return { name, bytes: image.bytes };
  const path = locateImage(image, context);
  if (!path) {
    context.warn(
      'missing-texture',
      `The texture "${name}" was not found, so a flat colour is used. Put it near the model.`,
    );
    return null;
  }
  try {
    return { name: context.display(path), bytes: context.read(path) };
  } catch (error) {
    return warnOfImage(context.display(path), error, context);
  }
}
