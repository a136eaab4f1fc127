import type { ReadContext } from '../../core/context.ts';
import type { Scene, SceneMesh } from '../../render/scene.ts';
import { loadWorld } from '../../unity/project/load-world.ts';
import { aboutOption } from './about-option.ts';
import { buildStage, type StageOptions, stageScene } from './stage.ts';

/** An avatar in the world that its job names. Each worker loads the world once, however many avatars follow. */
export async function inWorld(
  avatar: SceneMesh,
  world: string,
  options: StageOptions,
  context: ReadContext,
): Promise<Scene> {
  const path = context.resolve(world);
  const stage = await context.oncePerRun(`world ${options.width}x${options.height} ${path}`, (reading) =>
    aboutOption('world', path, reading, async () => buildStage(await loadWorld(path, {}, reading), options, reading)),
  );
  return stageScene(stage, avatar, options, context);
}
