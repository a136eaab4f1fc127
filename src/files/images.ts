import { dirname, isAbsolute } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { ImageSource, Material } from '../data/model/model.ts';
import { IMAGE_EXTENSIONS } from '../formats/image/header.ts';
import { extensionOf } from './choose-format.ts';

/** An image that has been found, still encoded. */
export interface FoundImage {
  /** As messages show it. */
  name: string;
  bytes: Uint8Array;
}

export const imagesOf = ({ texture, otherImages = [] }: Material): ImageSource[] =>
  texture ? [texture.image, ...otherImages] : otherImages;

/** It throws for an image that is out of its model's reach. */
function findImage({ names, folder }: ImageSource, context: ReadContext): string | null {
  if (folder !== undefined) return context.findNamed({ folder, names, isImage: true });
  // No model named it: the user did, or its GUID was found in the project.
  const [path = ''] = names;
  if (!isAbsolute(path)) return null;
  if (IMAGE_EXTENSIONS.includes(extensionOf(path)) && context.typeOf(path) === 'file') return path;
  return context.findNamed({ folder: dirname(path), names, isImage: true });
}

/** Where an image that is not embedded lies, if anywhere within reach. */
export function locateImage(image: ImageSource, context: ReadContext): string | undefined {
  try {
    return findImage(image, context) ?? undefined;
  } catch (error) {
    if (error instanceof AssetError) return undefined;
    throw error;
  }
}

/** Says that a texture's materials keep their flat colour because of `error`. Faults of ours are thrown on. */
export function warnOfImage(name: string, error: unknown, context: ReadContext): null {
  if (!(error instanceof AssetError)) throw error;
  const code = error.code === 'outside-folder' ? error.code : 'bad-texture';
  context.warn(code, `The texture "${name}" is left out, and a flat colour is used. ${error.message}`);
  return null;
}

/** An image's bytes, from the model or from near it. Null after a warning that names it. */
export function readImage(image: ImageSource, context: ReadContext): FoundImage | null {
  const name = image.names[0] ?? 'unnamed';
  if (image.bytes) return { name, bytes: image.bytes };
  // An image with no name is one that its project has already reported as missing.
  if (image.names.length === 0) return null;
  let shownAs = name;
  try {
    const path = findImage(image, context);
    if (path) {
      shownAs = context.display(path);
      return { name: shownAs, bytes: context.read(path) };
    }
  } catch (error) {
    return warnOfImage(shownAs, error, context);
  }
  context.warn(
    'missing-texture',
    `The texture "${name}" was not found, so a flat colour is used. Put it beside the model, or name its folder with --allow or "allow" in the manifest.`,
  );
  return null;
}
