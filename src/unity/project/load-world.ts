import type { ReadContext } from '../../core/context.ts';
import { unityInput } from './load.ts';
import { readUnityAsset } from './read-unity.ts';
import { type World, worldOf } from './world.ts';

export async function loadWorld(path: string, { scene }: { scene?: string }, context: ReadContext): Promise<World> {
  const loaded = await context.stage('decode', () =>
    readUnityAsset(unityInput(path, context), { purpose: 'world', name: scene }, context),
  );
  return context.stage('transform', () => worldOf(loaded));
}
