import { readUnityAsset } from '../avatar/read-unity.ts';
import type { ReadContext } from '../core/context.ts';
import type { Stats, Vec3 } from '../core/stats.ts';
import type { WorldJobOptions } from '../options/worlds.ts';
import { unityInput } from '../world/load.ts';
import { unionOf } from '../world/survey.ts';
import { type World, worldOf } from '../world/world.ts';

export async function load(path: string, { scene }: WorldJobOptions, context: ReadContext): Promise<World> {
  const loaded = await context.stage('decode', () =>
    readUnityAsset(unityInput(path, context), { purpose: 'world', name: scene }, context),
  );
  return context.stage('transform', () => worldOf(loaded));
}

const inUnity = ([x, y, z]: Vec3): Vec3 => [0 - x, y, z];

export async function describe({ model, pieces, spawn, unresolved }: World): Promise<Stats> {
  const drawn = model.nodes.flatMap(({ mesh, hidden }) => (mesh === undefined || hidden ? [] : [model.meshes[mesh]]));
  const { min, max } = unionOf(pieces);
  return {
    kind: 'world',
    format: model.format,
    bounds:
      pieces.length > 0 ? { min: inUnity([max[0], min[1], min[2]]), max: inUnity([min[0], max[1], max[2]]) } : null,
    triangles: drawn.reduce((sum, { indices }) => sum + indices.length / 3, 0),
    meshes: drawn.length,
    unresolved,
    spawn: spawn && inUnity(spawn.position),
  };
}
