import { chosenTextures } from '../../avatar/materials.ts';
import type { AvatarOptions } from '../../avatar/options.ts';
import { applyPose, type Pose, withStretch } from '../../avatar/pose.ts';
import type { ModelSource } from '../../avatar/source.ts';
import { standUpright } from '../../avatar/upright.ts';
import type { ReadContext } from '../../core/context.ts';
import { checkModel } from '../../data/model/check.ts';
import { readModel } from '../../files/read-model.ts';
import { importSettingsOf } from '../../unity/project/import-settings.ts';
import { prefabReader } from '../../unity/project/read-unity.ts';

export { describeModel as describe } from '../../avatar/stats.ts';

export async function load(path: string, options: AvatarOptions, context: ReadContext): Promise<ModelSource> {
  const saved = await readModel(path, context, [prefabReader(options.prefab)]);
  checkModel(saved);
  const materialTextures = chosenTextures(saved, options.materialTextures, context);
  const unity = saved.nodes.some(({ skin }) => skin) ? await importSettingsOf(path, context) : null;
  let pose: Pose = new Map();
  if (options.pose !== undefined) {
    const { poseFromPrefab } = await import('../../avatar/prefab-pose.ts');
    const importScale = unity?.settings.scale(saved.metresPerUnit) ?? 1;
    pose = await poseFromPrefab(saved, context.resolve(options.pose), importScale, context);
  }
  return context.stage('transform', () => {
    const unturned = applyPose(saved, withStretch(saved, pose, options.stretch));
    return {
      path,
      model: standUpright(unturned, unity?.settings.humanoid),
      unturned,
      materialTextures,
      reduction: options,
    };
  });
}
