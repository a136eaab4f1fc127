import { dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { assemble } from './assemble.ts';
import { ProjectAssets } from './assets.ts';
import { chooseFile } from './choose-file.ts';
import { UnityProject } from './project.ts';
import { formatOf, isScene, unityInput } from './unity-input.ts';
import { type World, worldOf } from './world.ts';

export async function loadWorld(path: string, { scene }: { scene?: string }, context: ReadContext): Promise<World> {
  const [assembly, project] = await context.stage('decode', async () => {
    const input = unityInput(path, context);
    const choice = input.form === 'file' ? undefined : chooseFile(path, 'world', scene, context);
    choice?.warnOfOthers();
    const file = choice?.path ?? path;
    const assets = new ProjectAssets(new UnityProject(dirname(file), context), 'world');
    const { objects, root } = await assets.readFrom(input, file);
    // A prefab keeps the state that it had in some scene.
    if (!isScene(file) && objects[root]) objects[root].active = true;
    return [await assemble(objects, assets, formatOf(input, file)), assets.project] as const;
  });
  project.warnOfUnresolved();
  return context.stage('transform', () => worldOf(assembly, project));
}
