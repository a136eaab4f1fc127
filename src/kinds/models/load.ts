import { chosenTextures } from '../../avatar/materials.ts';
import type { AvatarOptions } from '../../avatar/options.ts';
import { figureOf, poseFigure } from '../../avatar/posing/figure.ts';
import type { Census } from '../../avatar/ranking/census.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { ReadContext } from '../../core/context.ts';
import { checkModel } from '../../data/model/check.ts';
import type { Model } from '../../data/model/model.ts';
import { readModel } from '../../files/read-model.ts';
import type { AvatarChoice } from '../../unity/project/load-avatar.ts';
import { isUnityInput } from '../../unity/project/unity-input.ts';

export { describeModel as describe } from '../../avatar/stats.ts';

export async function parts(path: string, { prefab }: AvatarOptions, context: ReadContext): Promise<string[]> {
  if (!isUnityInput(path, context)) return [];
  const { listAvatars } = await import('../../unity/project/load-avatar.ts');
  return (await listAvatars(path, prefab, context)).map(({ name }) => name);
}

async function read(
  path: string,
  choice: AvatarChoice,
  context: ReadContext,
): Promise<{ saved: Model; census?: Census }> {
  if (!isUnityInput(path, context)) return { saved: await readModel(path, context) };
  const [{ loadAvatar }, { takeCensus }] = await Promise.all([
    import('../../unity/project/load-avatar.ts'),
    import('../../avatar/ranking/census.ts'),
  ]);
  return context.stage('decode', async () => {
    const avatar = await loadAvatar(path, choice, context);
    const census = await takeCensus(avatar);
    avatar.assets.project.warnOfUnresolved();
    return { saved: avatar.model, census };
  });
}

export async function load(
  path: string,
  options: AvatarOptions,
  context: ReadContext,
  part?: string,
): Promise<ModelSource> {
  const { saved, census } = await read(path, { prefab: options.prefab, part }, context);
  checkModel(saved);
  const materialTextures = chosenTextures(saved, options.materialTextures, context);
  const figure = await figureOf(path, saved, options, context);
  return {
    path,
    ...(await poseFigure(figure, options, context)),
    figure,
    options,
    materialTextures,
    census,
    reduction: options,
  };
}
