import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { partInfix } from '../../core/parts.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { downloadsOf, exportedGeometry } from '../../export/exported-model.ts';
import { writeSheets } from '../../export/texture-files.ts';
import { flattenModel } from '../../formats/unity-mesh/flatten.ts';
import { fitMesh } from '../../formats/unity-mesh/split.ts';
import { encodeUnityMesh } from '../../formats/unity-mesh/unm.ts';
import type { UnityMeshOptions } from './descriptor.ts';

export async function build(source: ModelSource, options: UnityMeshOptions, context: OutputContext): Promise<void> {
  const model = await exportedGeometry(source, context);
  const { materials } = model;
  const flat = context.stage('transform', () => flattenModel(model));
  if (flat.materials.length === 0) throw nothingDrawn();
  const parts = context.stage('pack', () => fitMesh(flat.mesh));
  const files = parts.map((part) => context.stage('encode', () => encodeUnityMesh(part, options)));
  for (const [index, bytes] of files.entries()) await context.write(`${partInfix(index)}.unm`, bytes);
  const sheets = await writeSheets(source, model, '.unm', context);
  // The format has no names, and a renderer in Unity needs both lists in this order.
  const submeshes = flat.materials.map((material) => materials[material]?.name ?? null);
  const textures = sheets && flat.materials.map((material) => sheets.nameOf(materials[material]));
  const { downloadBytes } = downloadsOf(
    [...files, ...(sheets?.images.map(({ bytes }) => bytes) ?? [])].map(({ length }) => length),
  );
  context.addStats({ downloadBytes, unitymesh: { parts: parts.length, submeshes, textures, bones: flat.bones } });
}
