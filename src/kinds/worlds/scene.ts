import type { ReadContext } from '../../core/context.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { aboutOption } from '../../preview/world/about-option.ts';
import { furnishedScene, furnishStage } from '../../preview/world/effects.ts';
import type { WorldStaging } from '../../preview/world/options.ts';
import type { Scene, SceneMesh } from '../../render/scene.ts';
import type { World } from '../../unity/project/world.ts';

type Options = PictureOptions & WorldStaging;

async function avatarMesh(path: string, options: Options, context: ReadContext): Promise<SceneMesh> {
  const [{ load }, { modelMesh }] = await Promise.all([
    import('../models/load.ts'),
    import('../../preview/model/scene.ts'),
  ]);
  return aboutOption('avatar', path, context, async (about) => modelMesh(await load(path, {}, about), options, about));
}

export async function buildScene(world: World, options: Options, context: ReadContext): Promise<Scene> {
  const avatar =
    options.avatar === undefined ? null : await avatarMesh(context.resolve(options.avatar), options, context);
  const scene = await furnishedScene(await furnishStage(world, options, context), avatar, options, context);
  return options.trails
    ? (await import('../../preview/staged-trails.ts')).withTrails(scene, options.trails, false, context)
    : scene;
}
