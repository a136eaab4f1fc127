import { materialsOf } from '../../avatar/materials.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { unityModelOf } from '../../formats/unity-mesh/tree.ts';
import { encodeUnityModel } from '../../formats/unity-mesh/unmo.ts';

export async function build(source: ModelSource, _options: unknown, context: OutputContext): Promise<void> {
  const materials = await materialsOf(source, context);
  const model = context.stage('transform', () => unityModelOf({ ...source.model, materials }, context.name));
  if (model.renderers.length === 0) throw nothingDrawn();
  await context.write(
    '.unmo',
    context.stage('encode', () => encodeUnityModel(model)),
  );
}
