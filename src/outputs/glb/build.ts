import type { ModelSource } from '../../avatar/source.ts';
import type { OutputContext } from '../../core/context.ts';
import { withSettledMaterials } from '../../export/settled-materials.ts';
import { encodeGlb } from '../../formats/glb/encode.ts';

export async function build(source: ModelSource, _options: unknown, context: OutputContext): Promise<void> {
  const { model, images } = await withSettledMaterials(source, context);
  const bytes = context.stage('encode', () => encodeGlb(model, images, context.name));
  await context.write('.glb', bytes);
}
