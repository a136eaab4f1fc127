import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { downloadsOf, exportedGeometry } from '../../export/exported-model.ts';
import { writeSheets } from '../../export/texture-files.ts';
import { unityModelOf } from '../../formats/unity-mesh/tree.ts';
import { encodeUnityModel } from '../../formats/unity-mesh/unmo.ts';

export async function build(source: ModelSource, _options: unknown, context: OutputContext): Promise<void> {
  const exported = await exportedGeometry(source, context);
  const model = context.stage('transform', () => unityModelOf(exported, context.name));
  if (model.renderers.length === 0) throw nothingDrawn();
  const file = context.stage('encode', () => encodeUnityModel(model));
  await context.write('.unmo', file);
  const sheets = await writeSheets(source, exported, '.unmo', context);
  const { downloadBytes } = downloadsOf([file.length, ...(sheets?.images.map(({ bytes }) => bytes.length) ?? [])]);
  context.addStats({ downloadBytes });
}
