import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { partInfix } from '../../core/parts.ts';
import type { Material } from '../../data/model/model.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { downloadsOf, exportedModel, SHEET_SIDE } from '../../export/exported-model.ts';
import { triangleCountOf } from '../../export/settled-materials.ts';
import { type TextureFiles, writeTextureFiles } from '../../export/texture-files.ts';
import { dmiLayoutOf, encodeDmi } from '../../formats/dmi/codec.ts';
import { dmiPartsOf } from '../../formats/dmi/parts.ts';
import { SIDECAR_SUFFIX, type Sidecar, type SidecarPart, type SidecarSubmesh } from '../../formats/dmi/sidecar.ts';
import { vertexCountOf } from '../../formats/unity-mesh/mesh.ts';
import type { DmiOptions } from './descriptor.ts';

function describeSubmesh(material: Material | undefined, indices: number, textures: TextureFiles): SidecarSubmesh {
  return {
    material: material?.name ?? null,
    triangles: indices / 3,
    texture: textures.nameOf(material),
    colour: material?.color ?? [1, 1, 1, 1],
    alpha: material?.alphaMode ?? 'opaque',
  };
}

export async function build(source: ModelSource, options: DmiOptions, context: OutputContext): Promise<void> {
  const { mergeMaterials, maxTexture = SHEET_SIDE } = source.reduction ?? {};
  let exported = await exportedModel(source, context);
  if (mergeMaterials) {
    const { withColorCells } = await import('../../export/color-cells.ts');
    exported = await withColorCells(exported, Math.min(maxTexture, SHEET_SIDE), context);
  }
  const parts = context.stage('transform', () => dmiPartsOf(exported, options));
  if (parts.length === 0) throw nothingDrawn();
  const textures = await writeTextureFiles(exported, source.reduction ?? {}, context);
  const sizes = textures.images.map(({ bytes }) => bytes.length);

  const described: SidecarPart[] = [];
  for (const [index, { mesh, materials: slots }] of parts.entries()) {
    const suffix = `${partInfix(index)}.exr`;
    const bytes = await context.stage('encode', () => encodeDmi(mesh, options.up));
    await context.write(suffix, bytes);
    sizes.push(bytes.length);
    const { version, side } = dmiLayoutOf(mesh);
    described.push({
      image: context.name + suffix,
      formatVersion: version,
      side,
      vertices: vertexCountOf(mesh),
      triangles: mesh.indices.length / 3,
      submeshes: mesh.submeshes.map((count, slot) =>
        describeSubmesh(textures.model.materials[slots[slot]], count, textures),
      ),
    });
  }
  const sidecar: Sidecar = { version: 1, up: options.up, parts: described };
  await context.write(SIDECAR_SUFFIX, `${JSON.stringify(sidecar, null, 2)}\n`);
  const downloads = downloadsOf(sizes);
  context.addStats({
    ...downloads,
    dmi: { ...downloads, meshes: parts.length, textures: textures.images.length, triangles: triangleCountOf(exported) },
  });
}
