import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { formatSize } from '../../core/sizes.ts';
import type { Model } from '../../data/model/model.ts';
import { downloadsOf, exportedModel } from '../../export/exported-model.ts';
import { withGltfMaps } from '../../export/gltf-maps.ts';
import { withPortableImages } from '../../export/portable-images.ts';
import { triangleCountOf } from '../../export/settled-materials.ts';
import { encodeGlb } from '../../formats/glb/encode.ts';
import { mapsOf } from '../../formats/glb/materials.ts';
import type { EncodedImages } from '../../formats/glb/textures.ts';
import type { GlbOptions } from './descriptor.ts';

/** The most that VRChat's string downloader takes. */
const MOST_DOWNLOAD_BYTES = 100e6;

async function standardContent(
  source: ModelSource,
  context: OutputContext,
): Promise<{ model: Model; images: EncodedImages }> {
  const side = source.reduction?.maxTexture;
  const model = await withGltfMaps(await exportedModel(source, context), side, context);
  return withPortableImages(model, mapsOf, context, side ? { side, bytes: Infinity } : undefined);
}

export async function build(source: ModelSource, options: GlbOptions, context: OutputContext): Promise<void> {
  const { model, images } = options.for
    ? await (await import('./for-loader.ts')).loaderContent(source, options, context)
    : await standardContent(source, context);
  const bytes = context.stage('encode', () => encodeGlb(model, images, context.name));
  if (options.for && bytes.length > MOST_DOWNLOAD_BYTES) {
    throw new AssetError(
      'too-large',
      `Its GLB would be ${formatSize(bytes.length)}, and VRChat downloads at most 100 MB. Set maxTexture, mergeMaterials or maxTriangles.`,
    );
  }
  await context.write('.glb', bytes);
  const distinct = [...new Set(images.values())];
  const videoBytes = distinct.reduce((sum, image) => sum + image.bytes.length, 0);
  const glb = { ...downloadsOf([bytes.length]), textures: distinct.length, triangles: triangleCountOf(model) };
  context.addStats({ downloadBytes: bytes.length, ...(options.for && { videoBytes }), glb });
}
