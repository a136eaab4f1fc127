import { dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { assemble } from './assemble.ts';
import { ProjectAssets } from './assets.ts';
import { chooseFile } from './choose-file.ts';
import { CLASS } from './components.ts';
import type { GameObject } from './hierarchy.ts';
import { UnityProject } from './project.ts';
import { formatOf, isScene, type UnityInput, unityInput } from './unity-input.ts';
import { type World, worldOf } from './world.ts';

/** Only the objects outlive this, so that a large scene's text can be freed. */
async function readObjects(assets: ProjectAssets, input: UnityInput, file: string): Promise<GameObject[]> {
  const { objects, root } = await assets.readFrom(input, file);
  assets.project.keepOnly(file, [CLASS.material, CLASS.mesh]);
  // A prefab keeps the state that it had in some scene.
  if (!isScene(file) && objects[root]) objects[root].active = true;
  return objects;
}

export async function loadWorld(path: string, { scene }: { scene?: string }, context: ReadContext): Promise<World> {
  const [assembly, project] = await context.stage('decode', async () => {
    const input = unityInput(path, context);
    const choice = input.form === 'file' ? undefined : chooseFile(path, 'world', scene, context);
    choice?.warnOfOthers();
    const file = choice?.path ?? path;
    const assets = new ProjectAssets(new UnityProject(dirname(file), context), 'world');
    const objects = await readObjects(assets, input, file);
    return [await assemble(objects, assets, formatOf(input, file)), assets.project] as const;
  });
  project.warnOfUnresolved();
  return context.stage('transform', () => worldOf(assembly, project));
}
