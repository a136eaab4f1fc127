import { materialsOf } from '../../avatar/materials.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { partInfix } from '../../core/parts.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { flattenModel } from '../../formats/unity-mesh/flatten.ts';
import { fitMesh } from '../../formats/unity-mesh/split.ts';
import { encodeUnityMesh } from '../../formats/unity-mesh/unm.ts';
import type { UnityMeshOptions } from './descriptor.ts';

export async function build(source: ModelSource, options: UnityMeshOptions, context: OutputContext): Promise<void> {
  const materials = await materialsOf(source, context);
  const flat = context.stage('transform', () => flattenModel({ ...source.model, materials }));
  if (flat.materials.length === 0) throw nothingDrawn();
  const parts = context.stage('pack', () => fitMesh(flat.mesh));
  for (const [index, part] of parts.entries()) {
    await context.write(
      `${partInfix(index)}.unm`,
      context.stage('encode', () => encodeUnityMesh(part, options)),
    );
  }
  // The format has no names, and a renderer in Unity needs both lists in this order.
  const submeshes = flat.materials.map((material) => materials[material]?.name ?? null);
  context.addStats({ unitymesh: { parts: parts.length, submeshes, bones: flat.bones } });
}
