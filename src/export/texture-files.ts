import type { ModelSource } from '../avatar/source.ts';
import type { OutputContext } from '../core/context.ts';
import type { Material, Model } from '../data/model/model.ts';
import type { EncodedImage } from '../formats/glb/textures.ts';
import { withPortableImages } from './portable-images.ts';

/** What VRChat's image downloader accepts. */
const DOWNLOAD_LIMITS = { side: 2048, bytes: 32e6 };

export interface TextureFiles {
  /** With flat colours in place of the textures that could not be read. */
  model: Model;
  images: EncodedImage[];
  /** The name of the file that holds a material's texture. */
  nameOf(material: Material | undefined): string | null;
}

/** Writes the base colours beside a mesh whose format holds none, as `<infix>.texture1.png` and on. */
export async function writeTextureFiles(
  exported: Model,
  { infix = '', maxTexture = Infinity }: { infix?: string; maxTexture?: number },
  context: OutputContext,
): Promise<TextureFiles> {
  const limits = { ...DOWNLOAD_LIMITS, side: Math.min(DOWNLOAD_LIMITS.side, maxTexture) };
  const { model, images } = await withPortableImages(exported, ({ texture }) => [texture], context, limits);
  const distinct = [...new Set(images.values())];
  const suffixOf = (image: EncodedImage): string =>
    `${infix}.texture${distinct.indexOf(image) + 1}.${image.format === 'png' ? 'png' : 'jpg'}`;
  for (const image of distinct) await context.write(suffixOf(image), image.bytes);
  function nameOf(material: Material | undefined): string | null {
    const image = material?.texture && images.get(material.texture.image);
    return image ? context.name + suffixOf(image) : null;
  }
  return { model, images: distinct, nameOf };
}

/** A format with no textures gets files for them only once they are merged, since the model's own no longer fit. */
export async function writeSheets(
  { reduction }: ModelSource,
  exported: Model,
  infix: string,
  context: OutputContext,
): Promise<TextureFiles | undefined> {
  return reduction?.mergeMaterials ? writeTextureFiles(exported, { ...reduction, infix }, context) : undefined;
}
