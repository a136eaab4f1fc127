import type { ReadContext } from '../../core/context.ts';
import type { Scene, SceneMesh } from '../../render/scene.ts';
import { loadWorld } from '../../unity/project/load-world.ts';
import { aboutOption } from './about-option.ts';
import { furnishedScene, furnishStage } from './effects.ts';
import type { StageOptions } from './stage.ts';

/** An avatar in the world that its job names. Each worker loads the world once, however many avatars follow. */
export async function inWorld(
  avatar: SceneMesh,
  world: string,
  options: StageOptions & { scene?: string; closeUp?: boolean },
  context: ReadContext,
): Promise<Scene> {
  const path = context.resolve(world);
  const key = JSON.stringify([
    path,
    options.scene,
    options.width,
    options.height,
    options.closeUp || options.eye !== undefined,
  ]);
  return aboutOption('world', path, context, async (about) => {
    const stage = await about.oncePerRun(`world ${key}`, async (reading) =>
      furnishStage(await loadWorld(path, options, reading), options, reading),
    );
    return furnishedScene(stage, avatar, options, about);
  });
}
