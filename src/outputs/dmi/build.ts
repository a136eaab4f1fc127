import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { partInfix } from '../../core/parts.ts';
import type { ImageSource, Material } from '../../data/model/model.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { withSettledMaterials } from '../../export/settled-materials.ts';
import { dmiLayoutOf, encodeDmi } from '../../formats/dmi/codec.ts';
import { dmiPartsOf } from '../../formats/dmi/parts.ts';
import { SIDECAR_SUFFIX, type Sidecar, type SidecarPart, type SidecarSubmesh } from '../../formats/dmi/sidecar.ts';
import type { EncodedImages } from '../../formats/glb/materials.ts';
import { vertexCountOf } from '../../formats/unity-mesh/mesh.ts';
import type { DmiOptions } from './descriptor.ts';

/** What VRChat's image downloader accepts. */
const DOWNLOAD_LIMITS = { side: 2048, bytes: 32e6 };

type TextureNames = ReadonlyMap<ImageSource, string>;

async function writeTextures(images: EncodedImages, context: OutputContext): Promise<TextureNames> {
  const suffixes = new Map(
    [...new Set(images.values())].map((image, index) => [
      image,
      `.texture${index + 1}.${image.format === 'png' ? 'png' : 'jpg'}`,
    ]),
  );
  for (const [image, suffix] of suffixes) await context.write(suffix, image.bytes);
  return new Map([...images].map(([source, image]) => [source, context.name + suffixes.get(image)]));
}

function describeSubmesh(material: Material | undefined, indices: number, textures: TextureNames): SidecarSubmesh {
  const texture = (material?.texture && textures.get(material.texture.image)) ?? null;
  return {
    material: material?.name ?? null,
    triangles: indices / 3,
    texture,
    colour: material?.color ?? [1, 1, 1, 1],
    alpha: material?.alphaMode ?? 'opaque',
  };
}

export async function build(source: ModelSource, options: DmiOptions, context: OutputContext): Promise<void> {
  const { model, images } = await withSettledMaterials(source, context, DOWNLOAD_LIMITS);
  const parts = context.stage('transform', () => dmiPartsOf(model, options));
  if (parts.length === 0) throw nothingDrawn();
  const textures = await writeTextures(images, context);

  const described: SidecarPart[] = [];
  for (const [index, { mesh, materials: slots }] of parts.entries()) {
    const suffix = `${partInfix(index)}.exr`;
    await context.write(suffix, await context.stage('encode', () => encodeDmi(mesh, options.up)));
    const { version, side } = dmiLayoutOf(mesh);
    described.push({
      image: context.name + suffix,
      formatVersion: version,
      side,
      vertices: vertexCountOf(mesh),
      triangles: mesh.indices.length / 3,
      submeshes: mesh.submeshes.map((count, slot) => describeSubmesh(model.materials[slots[slot]], count, textures)),
    });
  }
  const sidecar: Sidecar = { version: 1, up: options.up, parts: described };
  await context.write(SIDECAR_SUFFIX, `${JSON.stringify(sidecar, null, 2)}\n`);
}
