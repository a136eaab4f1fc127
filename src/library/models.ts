import type { Model } from '../data/model/model.ts';
import { imagesOf } from '../files/images.ts';
import { inputsInside } from '../files/inputs-inside.ts';
import { readModel } from '../files/read-model.ts';
import * as dmi from '../formats/dmi/codec.ts';
import type { ReadSibling } from '../formats/gltf/buffers.ts';
import * as gltf from '../formats/gltf/index.ts';
import type { UnityMesh } from '../formats/unity-mesh/mesh.ts';
import { inMemory } from './in-memory.ts';

/** A mesh that every encoder of meshes takes, with what its image says of it. */
export type DmiImage = UnityMesh & dmi.DmiImage;

export function decodeDmi(bytes: Uint8Array): DmiImage {
  const image = dmi.decodeDmi(bytes);
  return { ...image.mesh, ...image };
}

/** A mesh that came from an image keeps its up axis. */
export function encodeDmi(mesh: UnityMesh & { up?: dmi.UpAxis }, up = mesh.up): Promise<Uint8Array> {
  return dmi.encodeDmi(mesh, up);
}

/** `readSibling` gives the files that it names: buffers, and images, which then count as embedded. */
export async function decodeGltf(bytes: Uint8Array, readSibling?: ReadSibling): Promise<Model> {
  const model = await gltf.decodeGltf(bytes, readSibling);
  for (const image of model.materials.flatMap(imagesOf)) image.bytes ??= readSibling?.(image.names) ?? undefined;
  return model;
}

/** A model in any format, or the first in a zip. The textures that are found are embedded, as PNG or JPEG. */
export function decodeModel(bytes: Uint8Array): Promise<Model> {
  return inMemory(bytes, async (context, path) => {
    const { withPortableImages } = await import('../export/portable-images.ts');
    const { mapsOf } = await import('../formats/glb/materials.ts');
    const read = await readModel(inputsInside(path, 'models', context)?.[0] ?? path, context);
    const { model, images } = await withPortableImages(read, mapsOf, context);
    for (const [source, image] of images) source.bytes = image.bytes;
    return model;
  });
}
